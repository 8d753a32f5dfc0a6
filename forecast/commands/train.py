from argparse import Namespace

from forecast.commands import terminal
from forecast.learning.config import SETTINGS, Config
from forecast.learning.model import load, save
from forecast.learning.trainer import train


def run(options: Namespace) -> int:
    config = Config(**{name: SETTINGS[name].parse(text) for name, text in terminal.settings(options).items()})
    terminal.check_replaceable(options.save, "a Viewcast model", load)
    views = terminal.reading(options).views
    result = train(views, config, **terminal.covariates(options).keywords)
    for note in result.notes:
        terminal.say(note)
    terminal.say(
        f"Kept epoch {result.kept_epoch} of {len(result.epochs)}, on the {result.device}. {result.verdict}"
    )
    if result.diverged:
        return 1
    if options.save:
        options.save.write_bytes(save(result.model))
    terminal.show(result.history if options.history else result.predictions.round(3))
    return 0
