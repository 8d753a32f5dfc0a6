from argparse import Namespace

from forecast.channel.videos import videos_table
from forecast.commands import inputs, terminal


def run(options: Namespace) -> None:
    terminal.show(videos_table(inputs.channel(options).reading))
