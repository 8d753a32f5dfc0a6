from argparse import Namespace

from forecast.channel.periods import between
from forecast.channel.report import channel_report, is_report
from forecast.commands import inputs, terminal


def run(options: Namespace) -> None:
    terminal.check_replaceable(options.save, "a Viewcast report", is_report)
    model, channel = inputs.model(options), inputs.channel(options)
    period = between(*options.period) if options.period else None
    page = channel_report(channel.reading, channel.covariates, channel.notebook, period, model)
    if options.save:
        terminal.save(options.save, page.encode())
    else:
        terminal.write(page)
