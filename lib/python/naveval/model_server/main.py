"""Loads one model and serves it until standard input closes. Standard output tells naveval how it goes."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import sys
import threading
from typing import TextIO

from .errors import LoadError
from .packages import check_packages
from .server import ModelServer

PACKAGES = ("torch", "transformers")


def take_stdin() -> int:
    """Gives libraries an empty standard input. On Windows, NumPy's import hangs while a thread reads the real one."""
    pipe = os.dup(0)
    with open(os.devnull) as empty:
        os.dup2(empty.fileno(), 0)
    return pipe


def exit_with_parent(pipe: int) -> None:
    """The pipe closes however naveval ends, even if it is killed."""
    with contextlib.suppress(OSError):
        while os.read(pipe, 1024):
            pass
    os._exit(0)


def take_stdout() -> TextIO:
    """Keeps standard output for our messages, and sends whatever libraries print to standard error."""
    messages = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    return messages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="ORG/NAME on huggingface.co or a folder, with or without @REVISION")
    parser.add_argument("--revision", help="the revision that a run has used so far")
    arguments = parser.parse_args()
    messages = take_stdout()
    threading.Thread(target=exit_with_parent, args=[take_stdin()], daemon=True).start()

    def send(**message: object) -> None:
        print(json.dumps(message), file=messages, flush=True)

    # Threads that spin while they wait make a pass many times slower whenever another program takes a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        check_packages(PACKAGES)
        send(type="progress", step="importing torch and transformers")
        # Imported late, as it takes seconds and the packages may be missing.
        from .loading import load_model

        model = load_model(arguments.model, arguments.revision, lambda step: send(type="progress", step=step))
    except Exception as error:  # noqa: BLE001 - transformers raises every kind, and the user needs one line
        reason = str(error) if isinstance(error, LoadError) else f"Python raised {type(error).__name__}: {error}"
        send(type="error", reason=reason)
        sys.exit(2)
    server = ModelServer(model)
    weights = {"revision": model.revision, "method": model.method, "dtype": model.dtype, "device": model.device}
    send(type="ready", port=server.server_port, weights=weights)
    server.serve_forever()
