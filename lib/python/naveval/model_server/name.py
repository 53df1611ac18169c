"""A model's name, which may pin all that results print: `ORG/NAME@REVISION (METHOD, DTYPE)`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

PINNED = re.compile(r"(?P<path>.+?)(@(?P<revision>[^@\s]+))?( \((?P<method>[\w-]+), (?P<dtype>\w+)\))?")


@dataclass(frozen=True)
class Name:
    # ORG/NAME, or a folder.
    path: str
    revision: str | None = None
    method: str | None = None
    dtype: str | None = None


def parse_name(text: str) -> Name:
    match = PINNED.fullmatch(text)
    # A folder's own name may hold an @.
    return Name(text) if match is None or Path(text).is_dir() else Name(**match.groupdict())
