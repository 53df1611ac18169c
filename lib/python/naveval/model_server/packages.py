"""Names the pip command for whatever Python lacks."""

from __future__ import annotations

import importlib.util
import shlex
import sys
from typing import Sequence

from .errors import LoadError

MODULES = {"pillow": "PIL", "protobuf": "google.protobuf"}


def is_installed(package: str) -> bool:
    try:
        return importlib.util.find_spec(MODULES.get(package, package)) is not None
    except ModuleNotFoundError:
        return False


def check_packages(packages: Sequence[str]) -> None:
    missing = [package for package in packages if not is_installed(package)]
    if missing:
        install = f"{shlex.quote(sys.executable)} -m pip install {' '.join(missing)}"
        raise LoadError(f"Python lacks {' and '.join(missing)}: choose another with --python, or run: {install}")
