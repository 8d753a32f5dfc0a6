from forecast.dashboard.page import begin

begin()
