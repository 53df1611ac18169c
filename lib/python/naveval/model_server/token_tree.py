"""Token sequences laid out as one row, in which whatever they share at the start occurs once."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Iterable, Sequence

import torch


@dataclass(frozen=True)
class Continuation:
    """A prompt's tokens and then an option's, which begin at `start`."""

    tokens: tuple[int, ...]
    start: int

    @property
    def inputs(self) -> tuple[int, ...]:
        """The last token predicts nothing that is scored, so the model need not read it."""
        return self.tokens[:-1]


def common_length(*sequences: Sequence[int]) -> int:
    """How many tokens all the sequences share at their start."""
    for length, tokens in enumerate(zip(*sequences)):
        if len(set(tokens)) > 1:
            return length
    return min(len(sequence) for sequence in sequences)


class TokenTree:
    """A trie in depth-first order, so that a node's descendants are the nodes that directly follow it."""

    def __init__(self, sequences: Iterable[tuple[int, ...]]) -> None:
        self.tokens: list[int] = []
        self.positions: list[int] = []
        # The node of each token of each sequence.
        self.paths: dict[tuple[int, ...], list[int]] = {}
        last_descendants: dict[int, int] = {}
        previous: tuple[int, ...] = ()
        path: list[int] = []
        for sequence in sorted(set(sequences)):
            shared = common_length(previous, sequence)
            first_new = len(self.tokens)
            self.tokens += sequence[shared:]
            self.positions += range(shared, len(sequence))
            path = [*path[:shared], *range(first_new, len(self.tokens))]
            last_descendants.update(dict.fromkeys(path, path[-1]))
            self.paths[sequence] = path
            previous = sequence
        self.last_descendants = torch.tensor([last_descendants[node] for node in range(len(self.tokens))])

    def visibility(self, start: int, end: int) -> torch.Tensor:
        """For each node from `start` to `end`, which of the first `end` nodes are itself or its ancestors."""
        rows = torch.arange(start, end)[:, None]
        return (torch.arange(end) <= rows) & (rows <= self.last_descendants[:end])
