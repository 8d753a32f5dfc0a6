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
CHART = ":is([data-testid=stVegaLiteChart], .vc-player) :is(canvas, svg.marks)"
UPLOAD = "[data-testid=stFileUploaderDropzoneInput] >> nth=0"


class Server(NamedTuple):
    url: str
    pid: int
    port: int


def chromium(preferred: str = "chromium") -> str | None:
    names = (os.environ.get("CHROMIUM", preferred), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def served(
    log: Path,
    python: str = sys.executable,
    root: Path = ROOT,
    limits: dict[str, str] | None = None,
    port: int = 0,
    local: bool = False,
) -> Iterator[Server]:
    """Serve on the loopback address, with a shared app's limits, or if `local` as `viewcast app` does."""
    if not port:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
    start = ["forecast", "app"] if local else ["streamlit", "run", "app.py"]
    command = [python, "-m", *start, "--server.headless=true", "--server.address=127.0.0.1"]
    shared = ({} if local else {"VIEWCAST_SHARED": "1"}) | (limits or {})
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
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", process.pid, port)
    finally:
        process.kill()
        process.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
