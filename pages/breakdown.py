"""Which channels, countries, sources or videos make up the forecast?"""

from forecast.dashboard import breakdown as panels
from forecast.dashboard.page import begin
from forecast.dashboard.parts import named, title

channel = begin()
title(named("Breakdown", channel.label), channel, of_group=False)
if channel.reading.breakdowns:
    panels.parts(channel)
else:
    panels.what_to_export()
