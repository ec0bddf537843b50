"""The client's methods that read a result: as pages, arrays or files."""

import os
import tempfile
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bezzel.client.base import Base
from bezzel.client.downloads import OnDownload, gather, marked_partial, resumable_draft, save
from bezzel.client.errors import ApiError, BezzelError
from bezzel.client.exports import batch_lists_stream, export_stream, list_query, results_stream
from bezzel.client.formats import format_of
from bezzel.client.records import Batch, Job, Json, path_of, row_of
from bezzel.client.streams import ByteStream, LineStream, Pieces, Stream
from bezzel.client.waiting import notify

if TYPE_CHECKING:
    from numpy.typing import NDArray

PAGE_NUMBERS = 2**16
PAGE_PUZZLES = 100


class Results(Base):
    async def solutions(
        self,
        job: Job | str,
        *,
        offset: int = 0,
        limit: int | None = None,
        base: int | None = None,
        prefix: Iterable[int] | None = None,
        partial: bool = False,
    ) -> AsyncGenerator[list[int], None]:
        """Yield each solution's columns, in order. With `partial`, yield what an unfinished job has stored."""
        job = await self.job(job) if isinstance(job, str) else job
        page_size = max(1, PAGE_NUMBERS // job.spec.get("n", 1))
        query = list_query({"offset": offset, "base": base, "prefix": prefix, "partial": partial or None})
        async for page in self._pages(f"{path_of(job)}/solutions", "solutions", query, page_size, limit):
            for solution in page:
                yield solution

    async def find(self, job: Job | str, prefix: Iterable[int], *, base: int | None = None) -> range:
        """Find the indexes of the solutions that begin with these columns. A whole solution gives its own index."""
        page = await self._first_page(job, {"prefix": prefix, "base": base})
        return range(page["first_index"], page["first_index"] + page["total"])

    async def solution(self, /, job: Job | str, index: int, **options: Any) -> Json:
        """Read one solution, with its `representative`, `symmetry` and `class_size`."""
        return await self._transport.json("GET", f"{path_of(job)}/solutions/{int(index)}", options)

    async def solutions_array(self, /, job: Job | str, **options: Any) -> "NDArray[Any]":
        """Read the list as an array, with one row for each solution."""
        query, _ = await self._settled(job, options)
        return await self._array(ByteStream(f"{path_of(job)}/solutions.npy", query))

    async def puzzles(
        self, job: Job | str, *, offset: int = 0, limit: int | None = None, base: int | None = None
    ) -> AsyncGenerator[Json, None]:
        """Yield each puzzle, with its `id`, `n`, `effort`, `fixed`, `solution`, `question` and `answer`, in order."""
        query = {"offset": offset, "base": base}
        async for page in self._pages(f"{path_of(job)}/puzzles", "puzzles", query, PAGE_PUZZLES, limit):
            for puzzle in page:
                yield puzzle

    async def board_array(self, /, job: Job | str, **options: Any) -> "NDArray[Any]":
        """Read a tiling or a Latin square as an array, or only its window at `top`, `left`, `height` and `width`."""
        return await self._array(ByteStream(f"{path_of(job)}/board.npy", options))

    def batch_results(self, batch: Batch | Job | str, format: str = "csv") -> Pieces:
        """Yield a `csv` or `ndjson` file with a line for each job of a batch, or for a lone `Job`, piece by piece."""
        return results_stream(batch, format).pieces(self._transport)

    async def batch_rows(self, batch: Batch | str) -> list[Json]:
        """Read a flat row for each job of a batch, in order, as `pandas.DataFrame` or `polars.DataFrame` takes them."""
        jobs = results_stream(batch, "ndjson").records(self._transport)
        rows = [row_of(job) async for job in jobs]
        blank = dict.fromkeys(name for row in rows for name in row)
        return [blank | row for row in rows]

    def ledger(self, job: Job | str) -> Pieces:
        """Yield the job's ledger of shards as JSON Lines, piece by piece."""
        return LineStream(f"{path_of(job)}/ledger.ndjson", {}).pieces(self._transport)

    async def export(self, /, job: Job | Batch | str, format: str, **options: Any) -> Pieces:
        """Yield a job's result, or every list of a batch, as a file, piece by piece."""
        options, _ = await self._settled(job, options)
        stream = await self._export_stream(job, format, options)
        async with aclosing(stream.pieces(self._transport)) as pieces:
            async for piece in pieces:
                yield piece

    async def download(
        self,
        /,
        job: Job | Batch | str,
        path: str | os.PathLike[str],
        *,
        on_progress: OnDownload | None = None,
        **options: Any,
    ) -> Path:
        """Save a job's result, or every list of a batch, in the format of the path's extension.

        The same call resumes an interrupted download. With `partial=True`, an unfinished list is saved under a name
        such as all.partial.csv. It returns the path that it saved to.
        """
        target = Path(path).expanduser()
        options, is_whole = await self._settled(job, options)
        target = target if is_whole else marked_partial(target)
        stream = await self._export_stream(job, format_of(target), options)
        await save(self._transport, stream, target, on_progress)
        return target

    async def prefetch(
        self,
        /,
        job: Job | str,
        path: str | os.PathLike[str],
        *,
        on_progress: Callable[[Job], object] | None = None,
        **options: Any,
    ) -> Job:
        """Wait for a job, and meanwhile fetch its list as csv or ndjson, so that `download` has only the rest to do."""
        target = Path(path).expanduser()
        job = await self.job(job) if isinstance(job, str) else job
        stream = await self._export_stream(job, format_of(target), options)
        is_list = "solutions" in (await self.kind_of(job))["links"]
        if not (is_list and isinstance(stream, LineStream) and stream.query_after):
            return await self.wait(job, on_progress=on_progress)

        async with resumable_draft(self._transport, stream, target) as draft:

            async def catch_up(latest: Job) -> None:
                await notify(on_progress, latest)
                if not latest.done and latest.progress.shards_done:
                    await gather(self._transport, stream, draft.file)

            return await self.wait(job, on_progress=catch_up)

    async def _first_page(self, job: Job | str, options: Json) -> Json:
        return await self._transport.json("GET", f"{path_of(job)}/solutions", list_query(options) | {"limit": 1})

    async def _settled(self, job: Job | Batch | str, options: Json) -> tuple[Json, bool]:
        """Return options that give the same file on a retry even if the list has grown, and whether it is whole."""
        query = list_query(options)
        if isinstance(job, Batch) or not query.pop("partial", False):
            return query, True
        page = await self._first_page(job, {"partial": True, "prefix": query.get("prefix"), "base": query.get("base")})
        if page["complete"]:
            return query, True
        if (stored := page["total"] - query.get("offset", 0)) <= 0:
            detail = "The job has not stored any of those solutions yet. Try again when it has run for longer."
            raise ApiError({"status": 409, "code": "not_ready", "detail": detail})
        return query | {"partial": True, "limit": min(stored, query.get("limit", stored))}, False

    async def _export_stream(self, job: Job | Batch | str, format: str, options: Json) -> Stream:
        if isinstance(job, Batch):
            return batch_lists_stream(job, format, options)
        job = await self.job(job) if isinstance(job, str) else job
        return export_stream(job, await self.kind_of(job), format, options)

    async def _array(self, stream: ByteStream) -> "NDArray[Any]":
        try:
            import numpy as np
        except ImportError:
            raise BezzelError("Arrays need NumPy. Run `pip install numpy`, or use `download`.") from None

        with tempfile.TemporaryFile() as file:  # in memory, the array would be held twice
            async with aclosing(stream.pieces(self._transport)) as pieces:
                async for piece in pieces:
                    file.write(piece)
            file.seek(0)
            return np.asarray(await self._transport.on_disk(lambda: np.load(file)))
