"""The ids and filters with which commands find stored jobs and batches."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bezzel.cli.exits import BadInput
from bezzel.client.errors import ApiError
from bezzel.client.records import Batch, Job

if TYPE_CHECKING:
    from bezzel import Client

PANEL = "Work with stored jobs"

Id = Annotated[str, Argument(metavar="ID", help="Of a job or a batch.")]
Ids = Annotated[list[str], Argument(metavar="ID...", help="Of jobs or batches.")]
ExactLabel = Annotated[str | None, Option(metavar="TEXT", help="Exactly this label.")]
Search = Annotated[str | None, Option(metavar="TEXT", help="Labels that contain this, in any letter case.")]

State = StrEnum("State", "queued running succeeded failed cancelled")
Ending = StrEnum("Ending", "succeeded failed cancelled")


def find(client: "Client", subject_id: str) -> Job | Batch:
    for read in client.job, client.batch:
        try:
            return read(subject_id)
        except ApiError as error:
            if error.code != "not_found":
                raise
    cure = "`bezzel jobs list` and `bezzel batches` show the ids."
    raise BadInput(f"No job or batch has the id {subject_id!r}. {cure}")


def find_all(client: "Client", ids: list[str]) -> list[Job | Batch]:
    """Find every one before any is acted on, so that a mistyped id changes nothing."""
    return [find(client, subject_id) for subject_id in dict.fromkeys(ids)]
