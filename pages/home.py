"""Where will this month and quarter end, what changed since last time, and can I trust it?"""

import streamlit as st

from forecast.channel.forecasts import heading
from forecast.dashboard.forecasting import periods, trust, unusual
from forecast.dashboard.forecasting.chart import days_ahead
from forecast.dashboard.forecasting.model import chosen_model, name_model
from forecast.dashboard.forecasting.report import report_form
from forecast.dashboard.forecasting.since import since_last_time
from forecast.dashboard.page import begin
from forecast.dashboard.parts import title
from forecast.dashboard.results import Results
from forecast.dashboard.text import literal

channel = begin()
with title(heading(channel.reading), channel):
    results = Results(channel, chosen_model())
name_model(results.model)
outlook = results.outlook()
under_headline = periods.calendar(outlook)
for note in outlook.notes:
    st.info(literal(note), icon=":material/info:")
outcomes = since_last_time(results, outlook)

judged = unusual.judged(channel)
with st.container(border=True):
    days_ahead(results, outlook, judged)
    unusual.unusual_days(channel, judged)

with st.expander("Any period, and the chance of reaching a number", icon=":material/date_range:"):
    period = periods.any_period(outlook)
with under_headline:
    verdict = trust.verdict(results)
trust.evidence(results)
with st.expander("A report for a sponsor", icon=":material/description:"):
    report_form(results, outlook, verdict, outcomes, period)
