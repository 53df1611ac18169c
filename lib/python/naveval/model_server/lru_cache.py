"""A cache that computes whatever it lacks in one batch."""

from __future__ import annotations

from typing import Callable, Generic, Hashable, Sequence, TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")


class LruCache(Generic[Item, Value]):
    def __init__(
        self,
        compute: Callable[[Sequence[Item]], Sequence[Value]],
        max_items: int,
        key: Callable[[Item], Hashable] = lambda item: item,
    ) -> None:
        self.compute = compute
        self.max_items = max_items
        self.key = key
        # The latest to be used is last.
        self.known: dict[Hashable, Value] = {}

    def get(self, items: Sequence[Item]) -> list[Value]:
        keys = [self.key(item) for item in items]
        unknown = {key: item for key, item in zip(keys, items) if key not in self.known}
        if unknown:
            self.known.update(zip(unknown, self.compute(list(unknown.values()))))
        for key in keys:
            self.known[key] = self.known.pop(key)
        values = [self.known[key] for key in keys]
        while len(self.known) > self.max_items:
            del self.known[next(iter(self.known))]
        return values
