"""How a job and a batch look in a notebook: a summary with a picture, and a table."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from html import escape
from itertools import islice

from bezzel.client.blocking import BlockingTransport, iterate
from bezzel.client.errors import BezzelError
from bezzel.client.exports import results_stream
from bezzel.client.records import Batch, Job, Json, path_of
from bezzel.client.streams import ByteStream
from bezzel.client.transport import Endpoint

MOST_ROWS = 50
MOST_BOARDS = 8
MOST_PICTURE_BYTES = 2**20  # it is stored in the notebook
PICTURE_STYLE = "max-width: 100%; max-height: 28em"
COLUMNS = ("id", "job", "label", "state", "outcome")


class NotebookViewer:
    """Fetches what it shows over a connection of its own, as the record's client may be closed, or async."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    def __call__(self, subject: Job | Batch) -> str:
        """Return the HTML of a job or a batch. What cannot be fetched is left out."""
        parts = [_job_summary(subject) if isinstance(subject, Job) else _batch_summary(subject)]
        with suppress(BezzelError):
            parts.append(self._picture(subject) if isinstance(subject, Job) else self._table(subject))
        return f"<div>{''.join(parts)}</div>"

    @contextmanager
    def _connected(self) -> Iterator[BlockingTransport]:
        transport = BlockingTransport(self.endpoint, retry_seconds=0)
        with closing(transport.http):
            yield transport

    def _picture(self, job: Job) -> str:
        if "png" not in job.links:
            return ""
        file = job.links["png"].partition(f"{path_of(job)}/")[2]  # a link has a proxy's prefix, or not
        stream = ByteStream(f"{path_of(job)}/{file}", {"limit": MOST_BOARDS} if file == "solutions.png" else {})
        picture = bytearray()
        with self._connected() as transport, closing(iterate(stream.pieces(transport))) as pieces:
            for piece in pieces:
                picture += piece
                if len(picture) > MOST_PICTURE_BYTES:
                    return ""
        source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
        return f'<img src="{source}" alt="{escape(job.title)}" style="{PICTURE_STYLE}">'

    def _table(self, batch: Batch) -> str:
        stream = results_stream(batch, "ndjson")
        with self._connected() as transport, closing(iterate(stream.records(transport))) as jobs:
            rows = [_cells(job) for job in islice(jobs, MOST_ROWS)]
        left_out = sum(batch.counts.values()) - len(rows)
        more = f"<p>And {left_out:,} more. <code>client.batch_rows(batch)</code> reads them all.</p>"
        body = "".join(_row("td", cells) for cells in rows)
        return f"<table><thead>{_row('th', COLUMNS)}</thead><tbody>{body}</tbody></table>{more if left_out else ''}"


def _job_summary(job: Job) -> str:
    remarks = [f"Job {job.id}", job.state, job.label, *_pairs(job.metadata)]
    return _summary(job.title, _outcome(job.json), remarks)


def _batch_summary(batch: Batch) -> str:
    counts = ", ".join(f"{count:,} {state}" for state, count in batch.counts.items() if count)
    return _summary(batch.label or "Batch", counts, [f"Batch {batch.id}", *_pairs(batch.metadata)])


def _summary(title: str, outcome: str, remarks: Iterable[str | None]) -> str:
    small_print = " · ".join(filter(None, remarks))
    return f"<p><b>{escape(title)}</b>: {escape(outcome)}<br><small>{escape(small_print)}</small></p>"


def _pairs(metadata: dict[str, str]) -> list[str]:
    return [f"{name}={value}" for name, value in metadata.items()]


def _outcome(job: Json) -> str:
    if job["state"] in ("cancelled", "deleted"):
        return str(job["state"])
    if trouble := job["error"] or job.get("waiting"):
        return str(trouble["detail"])
    return str(job["headline"] or f"{job['progress']['fraction']:.0%} done")


def _cells(job: Json) -> list[str]:
    title = job.get("title") or job.get("kind")  # a deleted job has no title
    return [job["id"], title or "", job.get("label") or "", job["state"], _outcome(job)]


def _row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
