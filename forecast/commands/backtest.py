from argparse import Namespace

from forecast.commands import terminal
from forecast.outlook.backtesting import OWN, PRETRAINED, replay


def run(options: Namespace) -> None:
    model = terminal.model(options)
    views = terminal.reading(options).views
    past = replay(views, options.days, model=model, **terminal.covariates(options).keywords)
    terminal.say(past.verdict(OWN if model else PRETRAINED))
    terminal.show(past.scores())
