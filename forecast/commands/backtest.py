from argparse import Namespace

from forecast.commands import inputs, terminal
from forecast.outlook.backtesting import OWN, PRETRAINED, replay


def run(options: Namespace) -> None:
    model, channel = inputs.model(options), inputs.channel(options)
    past = replay(channel.reading.views, options.days, model=model, **channel.covariates.keywords)
    terminal.say(past.verdict(OWN if model else PRETRAINED))
    terminal.show(past.scores())
