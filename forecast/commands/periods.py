from argparse import Namespace

from forecast.channel import forecasts, periods
from forecast.channel.amounts import parse_amount
from forecast.commands import inputs, terminal


def run(options: Namespace) -> None:
    model, channel = inputs.model(options), inputs.channel(options)
    outlook = forecasts.outlook_of(channel.reading, inputs.with_plan(channel), model)
    wanted = [periods.between(*options.period)] if options.period else periods.calendar(outlook)
    terminal.say(*outlook.notes, forecasts.heading(channel.reading))
    for period in wanted:
        projection = periods.project(outlook, period)
        chance = (
            periods.chance_words(outlook, projection, parse_amount(options.reach)) if options.reach else ""
        )
        terminal.say(f"{period.name}: {projection.words()}. {chance}".rstrip())
    terminal.show(periods.periods_table(outlook, wanted))
