"""Owns a cm_map and all that must not outlive it, and says when a thread may use them.

cffi lets go of the interpreter's lock in every call, so a map has a readers-writer lock. It is a
"big reader" lock: a thread reads under a mutex of its own, and a writer waits for each of those.
Mutexes are only ever held by `with`, so KeyboardInterrupt cannot leave one locked.
"""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ._convert import c_text_or_null, lent, named
from ._errors import InvalidError, call
from ._native import ffi, lib

T = TypeVar("T")


class _ThreadLocks:
    def __init__(self) -> None:
        self.mutex = threading.RLock()  # held while it reads, and by a writer in passing
        self.in_call = threading.Lock()  # a flag, which no other thread touches


class Handle:
    def __init__(self, make: Callable[..., int], *arguments: Any) -> None:
        """`make` is a function of the library that hands over a map."""
        self._turnstile = threading.RLock()  # a writer holds it, and readers pass through
        self._threads: dict[int, _ThreadLocks] = {}
        self._writes = 0
        self._map = self._history = ffi.NULL
        self._dependents: dict[Any, Callable[[Any], None]] = {}  # each with what frees it
        self._idle_tracers: list[Any] = []
        self._map = lent("cm_map *", make, *arguments)
        self._history = self._adopt("cm_history", ffi.NULL)

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        self.write(self._free)

    def _free(self) -> None:
        """Forgets each pointer before freeing it, so that an interrupt can at worst leak."""
        doomed, self._map = self._map, ffi.NULL
        while self._dependents:
            dependent, free = self._dependents.popitem()
            free(dependent)
        lib.cm_map_free(doomed)

    @property
    def closed(self) -> bool:
        return not self._map

    # ---- The lock ----

    def read(self, action: Callable[[], T]) -> T:
        mine = self._own_locks()
        if mine.in_call.locked():  # the outer call has the map
            return action()
        while True:
            with self._turnstile:
                writes = self._writes
            with mine.mutex:
                if writes == self._writes:  # or else a writer may have passed this mutex by
                    with mine.in_call:
                        return action()

    def write(self, action: Callable[[], T]) -> T:
        mine = self._own_locks()
        if mine.in_call.locked():  # as when a signal's handler has interrupted one
            raise RuntimeError("a map cannot change during another call on it by the same thread")
        with self._turnstile:
            self._writes += 1
            for theirs in self._threads.copy().values():
                with theirs.mutex:
                    pass
            with mine.in_call:
                return action()

    def _own_locks(self) -> _ThreadLocks:
        thread = threading.get_ident()
        return self._threads.get(thread) or self._threads.setdefault(thread, _ThreadLocks())

    # ---- For use under the lock ----

    @property
    def map(self) -> Any:
        if not self._map:
            raise InvalidError("the map is closed")
        return self._map

    @property
    def history(self) -> Any:
        return self.map and self._history

    def _adopt(self, struct: str, *arguments: Any) -> Any:
        made = lent(f"{struct} *", getattr(lib, f"{struct}_new"), self.map, *arguments)
        self._dependents[made] = getattr(lib, f"{struct}_free")
        return made

    @contextlib.contextmanager
    def router(self, walker: Any) -> Iterator[Any]:
        """A new one: what routers learn is kept with the map."""
        router = self._adopt("cm_router", walker)
        try:
            yield router
        finally:
            if free := self._dependents.pop(router, None):
                free(router)

    @contextlib.contextmanager
    def tracer(self, team: str | None) -> Iterator[Any]:
        """One that no other call is using. It is kept, with what it has learnt, for the next."""
        try:
            tracer = self.map and self._idle_tracers.pop()
        except IndexError:
            tracer = self._adopt("cm_tracer")
        try:
            call(lib.cm_tracer_set_team, tracer, named("as_team", c_text_or_null, team))
            yield tracer
        finally:
            self._idle_tracers.append(tracer)
