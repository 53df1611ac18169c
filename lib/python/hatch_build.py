"""Packs naveval's TypeScript, suites and scenes into naveval/app, so that the package works outside the checkout."""

from __future__ import annotations

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LEFT_OUT = shutil.ignore_patterns("__pycache__", ".*", "venv", "build", "dist")


class AppHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install runs the checkout, and a source distribution already holds the copy.
        if version == "editable" or Path(self.root, "naveval/app").is_dir():
            return
        checkout = Path(self.root).resolve().parents[1]
        # Hatch packs a file only once, and the command line needs this package's files too. So it is given a copy.
        self._copy = tempfile.TemporaryDirectory()
        for name in json.loads((checkout / "package.json").read_text(encoding="utf-8"))["files"]:
            target = Path(self._copy.name, name)
            target.parent.mkdir(parents=True, exist_ok=True)
            if (checkout / name).is_dir():
                shutil.copytree(checkout / name, target, ignore=LEFT_OUT)
            else:
                shutil.copy(checkout / name, target)
        build_data["force_include"][self._copy.name] = "naveval/app"
