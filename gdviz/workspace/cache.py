"""A cache with a budget in bytes, shared by the server's threads."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class _Held(Generic[T]):
    value: T
    size: int
    used: float


class Cache(Generic[T]):
    """When full, it drops what is large and long unused: one big file cannot push out a class."""

    def __init__(self, megabytes: float, size_of: Callable[[T], int], hours: float = 2) -> None:
        self._budget, self._size_of, self._lifetime = megabytes * 2**20, size_of, hours * 3600
        self._held: dict[Hashable, _Held[T]] = {}
        self._lock = threading.Lock()
        self.size = 0

    def get(self, key: Hashable) -> T | None:
        held = self._held.get(key)
        if held is None:
            return None
        held.used = time.monotonic()
        return held.value

    def put(self, key: Hashable, value: T) -> T:
        now, size = time.monotonic(), self._size_of(value)
        with self._lock:
            idle = {k: now - held.used for k, held in self._held.items()}
            for old in [key, *(k for k in idle if idle[k] > self._lifetime)]:
                self._drop(old)
            while self._held and self.size + size > self._budget:
                self._drop(max(self._held, key=lambda k: self._held[k].size * (1 + idle[k])))
            self._held[key] = _Held(value, size, now)
            self.size += size
        return value

    def get_or_make(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make` runs outside the lock, so that a slow job holds up nobody else."""
        found = self.get(key)
        return self.put(key, make()) if found is None else found

    def drop(self, key: Hashable) -> None:
        with self._lock:
            self._drop(key)

    def _drop(self, key: Hashable) -> None:
        if held := self._held.pop(key, None):
            self.size -= held.size
