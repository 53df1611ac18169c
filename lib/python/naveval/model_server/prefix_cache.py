"""The attention keys and values of recent prompts, for later prompts that start the same way."""

from __future__ import annotations

import torch
from transformers import DynamicCache

from .token_tree import common_length

MAX_PREFIXES = 64
MAX_BYTES = 2**30


class PrefixCache:
    def __init__(self) -> None:
        # The keys and values of each layer, with the latest prefix last.
        self.prefixes: dict[tuple[int, ...], list[tuple[torch.Tensor, torch.Tensor]]] = {}

    def longest_match(self, tokens: tuple[int, ...]) -> DynamicCache:
        """A cache that holds as many of the first tokens as are known."""
        cache = DynamicCache()
        best = max(self.prefixes, key=lambda prefix: common_length(prefix, tokens), default=())
        length = common_length(best, tokens)
        if length > 0:
            for index, (keys, values) in enumerate(self.prefixes[best]):
                cache.update(keys[..., :length, :], values[..., :length, :], index)
        return cache

    def store(self, tokens: tuple[int, ...], cache: DynamicCache) -> None:
        """Keeps the start of a cache, which must be that of `tokens`."""
        length = len(tokens)
        self.prefixes.pop(tokens, None)
        # Copied, since a slice would keep the whole request's tensors alive.
        self.prefixes[tokens] = [
            (keys[..., :length, :].clone(), values[..., :length, :].clone()) for keys, values, *_ in cache
        ]
        while len(self.prefixes) > MAX_PREFIXES or (len(self.prefixes) > 1 and self.size_bytes() > MAX_BYTES):
            del self.prefixes[next(iter(self.prefixes))]

    def size_bytes(self) -> int:
        return sum(keys.nbytes + values.nbytes for layers in self.prefixes.values() for keys, values in layers)
