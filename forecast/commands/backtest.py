from argparse import Namespace

import forecast
from forecast.commands import terminal
from forecast.outlook.backtesting import OWN, PRETRAINED, replay


def run(options: Namespace) -> None:
    model = options.model and forecast.load(options.model)
    views = terminal.reading(options).views
    past = replay(views, options.days, country=options.country, events=options.events, model=model)
    terminal.say(past.verdict(OWN if model else PRETRAINED))
    terminal.show(past.scores())
