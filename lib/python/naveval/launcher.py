"""Finds Deno and naveval's TypeScript, on the standard library alone."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Iterator

LEAST_DENO = (2, 9)
NPM_DENO = "deno@2.9.6"
# Long enough for npx to fetch Deno.
PROBE_TIMEOUT_S = 300
PROBE = "console.log(JSON.stringify([Deno.version.deno, Deno.execPath()]))"


class SimulatorError(RuntimeError):
    """The simulator could not be started, or has stopped answering."""


def _candidates(named: str | None) -> Iterator[list[str]]:
    if named:
        yield [named]
        return
    # Any folder called deno would pass for a package too, but has no origin.
    spec = importlib.util.find_spec("deno")
    if spec and spec.origin:
        yield [str(importlib.import_module("deno").find_deno_bin())]
    for program, *args in (["deno"], ["npx", "-y", NPM_DENO]):
        path = shutil.which(program)
        if path:
            yield [path, *args]


def _binary_of(command: list[str]) -> str:
    """The binary behind a command. A launcher such as npx would pass on no kill, so it is not kept in between."""
    probe = subprocess.run(
        [*command, "eval", "--no-config", PROBE],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PROBE_TIMEOUT_S,
        check=False,
    )
    if probe.returncode != 0 or not probe.stdout.startswith(b"["):
        raise ValueError(f"it did not answer as Deno does. {probe.stderr.decode(errors='replace')[-300:]}".strip())
    version, binary = json.loads(probe.stdout)
    if tuple(int(part) for part in version.split(".")[:2]) < LEAST_DENO:
        raise ValueError(f"it is Deno {version}")
    return str(binary)


@functools.lru_cache(maxsize=None)
def _find_deno(named: str | None) -> str:
    problems = []
    for command in _candidates(named):
        try:
            return _binary_of(command)
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            problems.append(f"\n  Tried {' '.join(command)}: {error}")
    least = ".".join(map(str, LEAST_DENO))
    remedy = "NAVEVAL_DENO must name it" if named else 'run "pip install deno", or put deno or npx on the PATH'
    raise SimulatorError(f"Cannot start naveval as it needs Deno {least} or later: {remedy}{''.join(problems)}")


def _find_app() -> Path:
    package = Path(__file__).resolve().parent
    for folder in (package / "app", package.parent.parent.parent):
        if (folder / "lib/cli/main.ts").is_file():
            return folder
    raise SimulatorError(f"Cannot start naveval as {package / 'app'} is missing: install the package again with pip")


@functools.lru_cache(maxsize=None)
def _accepts(deno: str, flag: str) -> bool:
    """A V8 flag that a later Deno has dropped would be fatal."""
    probe = [deno, "eval", "--no-config", flag, "0"]
    return subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode == 0


def naveval_command() -> list[str]:
    """The words that start naveval's command line."""
    app = _find_app()
    config = app / "deno.json"
    eval_task = json.loads(config.read_text(encoding="utf-8"))["tasks"]["eval"]
    deno = _find_deno(os.environ.get("NAVEVAL_DENO"))
    heap_flags = [word for word in eval_task.split() if word.startswith("--v8-flags=") and _accepts(deno, word)]
    return [deno, "run", "-q", "-P=drive", *heap_flags, "--config", str(config), str(app / "lib/cli/main.ts")]
