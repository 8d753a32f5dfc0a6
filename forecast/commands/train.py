from argparse import Namespace

from forecast.commands import inputs, terminal
from forecast.learning.config import SETTINGS, Config
from forecast.learning.model import load, save
from forecast.learning.trainer import train


def run(options: Namespace) -> int:
    config = Config(**{name: SETTINGS[name].parse(text) for name, text in inputs.settings(options).items()})
    terminal.check_replaceable(options.save, "a Viewcast model", load)
    channel = inputs.channel(options)
    result = train(channel.reading.views, config, **channel.covariates.keywords)
    terminal.say(*result.notes)
    terminal.say(
        f"Kept epoch {result.kept_epoch} of {len(result.epochs)}, on the {result.device}. {result.verdict}"
    )
    if result.diverged:
        return 1
    if options.save:
        terminal.save(options.save, save(result.model))
    terminal.show(result.history if options.history else result.predictions.round(3))
    return 0
