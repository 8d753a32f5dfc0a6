from argparse import Namespace

from forecast.commands import terminal
from forecast.learning.config import SETTINGS, Config
from forecast.learning.saving import save
from forecast.learning.trainer import train


def run(options: Namespace) -> int:
    config = Config(**{name: SETTINGS[name].parse(text) for name, text in terminal.settings(options).items()})
    views = terminal.reading(options).views
    result = train(views, config, country=options.country, events=options.events)
    terminal.say(
        f"Kept epoch {result.kept_epoch} of {len(result.epochs)}, on the {result.device}. {result.verdict}"
    )
    if result.diverged:
        return 1
    if options.save:
        options.save.write_bytes(save(result.model))
    terminal.show(result.history if options.history else result.predictions.round(3))
    return 0
