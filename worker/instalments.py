"""Stores a shard's chunks in instalments, so that its memory is bounded however much it finds."""

from collections.abc import Callable

from services.jobs.finishing.finish import Instalment
from services.storage.chunk import Chunk

INSTALMENT_BYTES = 4 * 2**20


class Instalments:
    def __init__(self, store: Callable[[Instalment], None]) -> None:
        self._store = store
        self._first = self._size = 0
        self._chunks: list[Chunk] = []

    @property
    def unstored(self) -> Instalment:
        return Instalment(self._first, self._chunks)

    def keep(self, chunk: Chunk) -> None:
        if self._size >= INSTALMENT_BYTES:
            self._store(self.unstored)
            self._first, self._size, self._chunks = self.unstored.stop, 0, []
        self._chunks.append(chunk)
        self._size += len(chunk.data)
