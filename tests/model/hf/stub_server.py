"""The real server round a stand-in for the weights, which needs no torch and starts at once.

A model's name is a file that holds its revision. Each start adds a line to `starts.jsonl` beside that file.
"""

from __future__ import annotations

import json
import os
import sys
import time
from pathlib import Path
from typing import Callable, Sequence
from unittest import mock

from naveval.model_server import main
from naveval.model_server.errors import LoadError, RequestTooLong
from naveval.model_server.model import Model
from naveval.model_server.prompts import Prompt


class StubScorer:
    def __init__(self, revision: str) -> None:
        self.revision = revision

    def count_tokens(self, text: str) -> int:
        return len(text)

    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        if self.revision == "crashes":
            os._exit(7)
        if self.revision == "short":
            raise RequestTooLong(self.count_tokens(prompts[0].text), 4)
        return [[-float(index) for index in range(len(prompt.options))] for prompt in prompts]


def load_model(name: str, wanted_revision: str | None, on_progress: Callable[[str], None]) -> Model:
    revision = Path(name).read_text()
    start = {"pid": os.getpid(), "key": os.environ.get("MY_KEY"), "wanted": wanted_revision}
    has_empty_stdin = os.path.samestat(os.fstat(0), os.stat(os.devnull))
    with Path(name).with_name("starts.jsonl").open("a") as starts:
        print(json.dumps({**start, "hasEmptyStdin": has_empty_stdin}), file=starts)
    if revision == "broken":
        raise LoadError("it is broken")
    if revision == "hangs":
        print("hanging", flush=True)
        time.sleep(60)
    return Model(name, revision, "cpu", os.environ.get("NAVEVAL_HF_DTYPE", "float32"), StubScorer(revision))


if __name__ == "__main__":
    sys.modules["naveval.model_server.loading"] = mock.Mock(load_model=load_model)
    with mock.patch.object(main, "PACKAGES", ()):
        main.main()
