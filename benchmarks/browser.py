"""The app on a local port, and Chromium to visit it. The browser tests use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from forecast.resources import ROOT

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
CHART = "[data-testid=stVegaLiteChart] :is(canvas, svg.marks)"
UPLOAD = "[data-testid=stFileUploaderDropzoneInput] >> nth=0"


class Server(NamedTuple):
    url: str
    pid: int


def chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def served(
    log: Path, python: str = sys.executable, root: Path = ROOT, limits: dict[str, str] | None = None
) -> Iterator[Server]:
    """Serve on the loopback address, with the limits of a shared app."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        python,
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.headless=true",
        "--server.address=127.0.0.1",
    ]
    shared = {"VIEWCAST_SHARED": "1"} | (limits or {})
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, f"--server.port={port}"],
            cwd=root,
            env=os.environ | shared,
            stdout=output,
            stderr=output,
        )
    try:
        while not _listening(port):
            if process.poll() is not None:
                raise RuntimeError(f"The server stopped: {log.read_text()}")
            time.sleep(0.1)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
