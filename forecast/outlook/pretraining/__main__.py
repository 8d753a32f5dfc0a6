"""Rebuild the pretrained weights from the simulator: `python -m forecast.outlook.pretraining`."""

import argparse
import shutil
import sys
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import torch

from forecast.outlook.pretrained.network import load, weights_file
from forecast.outlook.pretraining import examples
from forecast.outlook.pretraining.pool import Draw
from forecast.outlook.pretraining.training import Recipe, pretrain
from forecast.resources import WEIGHTS

RECIPES = {
    "channel": Recipe(steps=22_000, members=3, encoder_width=320, decoder_width=128, widening=1.0),
    "plan": Recipe(steps=6000, members=2, encoder_width=64, decoder_width=128, widening=1.0),
    "video": Recipe(steps=2500, members=3, encoder_width=128, decoder_width=64, widening=1.15),
}


def _draw(name: str, out: Path) -> Draw:
    if name == "plan":
        # It learns to correct the channel network, so it takes the new one where there is one.
        folder = out if weights_file("channel", out).exists() else WEIGHTS
        return partial(examples.plan_batch, channel_network=load.__wrapped__("channel", folder))
    return examples.channel_batch if name == "channel" else examples.video_batch


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=RECIPES, default=list(RECIPES), help="The networks to train."
    )
    parser.add_argument("--device", type=torch.device, default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--workers", type=int, default=0, help="Processes that simulate.")
    parser.add_argument(
        "--out", type=Path, default="checkpoints", help="The folder for weights and checkpoints."
    )
    parser.add_argument("--ship", action="store_true", help="Also replace the shipped weights.")
    recipe = parser.add_argument_group("changes to each network's recipe")
    for field in fields(Recipe):
        recipe.add_argument(
            f"--{field.name.replace('_', '-')}", type=type(getattr(RECIPES["plan"], field.name))
        )
    options = parser.parse_args(arguments)
    changes = {
        field.name: value for field in fields(Recipe) if (value := getattr(options, field.name)) is not None
    }
    options.out.mkdir(parents=True, exist_ok=True)
    for name in filter(options.only.__contains__, RECIPES):
        network = pretrain(
            _draw(name, options.out),
            replace(RECIPES[name], **changes),
            options.device,
            options.workers,
            checkpoint := options.out / f"{name}.checkpoint",
            partial(print, f"{name}:", file=sys.stderr),
        )
        network.save(weights_file(name, options.out))
        checkpoint.unlink()
    for name in options.only if options.ship else ():
        shutil.copyfile(weights_file(name, options.out), weights_file(name))


if __name__ == "__main__":
    main()
