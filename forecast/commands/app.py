from argparse import Namespace

from forecast.intake.limits import MB, Limits


def run(options: Namespace) -> None:
    from forecast.dashboard.hosting.startup import launch

    private = ["--server.address", "localhost", "--server.maxUploadSize", str(Limits.bytes // MB)]
    launch([*private, "--server.showEmailPrompt", "false", *options.extra])
