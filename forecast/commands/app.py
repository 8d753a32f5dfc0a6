from argparse import Namespace

from forecast.intake.limits import MB, Limits
from forecast.resources import APP


def run(options: Namespace) -> None:
    from streamlit.web.cli import main

    private = ["--server.address", "localhost", "--server.maxUploadSize", str(Limits.bytes // MB)]
    main(["run", str(APP), *private, "--server.showEmailPrompt", "false", *options.extra], "streamlit")
