"""`bezzel referee`: adds up a ledger, and runs lines of it again in this process. It needs no service."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from bezzel.cli.exits import BadInput, Failure, as_text
from bezzel.cli.help import examples

Json = dict[str, Any]

app = Typer()


@dataclass
class Tally:
    shards: int = 0
    units: int = 0
    """Every unit before this one has been seen, once."""
    totals: Counter[str] = field(default_factory=Counter)
    chosen: dict[int, Json] = field(default_factory=dict)
    """The subtotals of the shards to run again."""

    def add(self, shard: Json) -> None:
        start, stop = shard["range"]
        if (shard["number"], start) != (self.shards, self.units):
            raise Failure(f"Shard {self.shards}, from unit {self.units}, is missing or out of place.")
        if shard["subtotal"] is None:
            raise Failure(f"Shard {self.shards} has no subtotal: it is unfinished, or damaged.")
        self.shards += 1
        self.units = stop
        self.totals.update({name: value for name, value in shard["subtotal"].items() if type(value) is int})


@app.command(
    rich_help_panel="Work with stored jobs",
    epilog=examples(
        ("referee ledger.ndjson", "add it up"),
        ("referee ledger.ndjson --rerun 41", "and run shard 41 again, here"),
    ),
)
def referee(
    file: Annotated[Path, Argument(metavar="FILE", help="As saved by `bezzel jobs ledger`.")],
    rerun: Annotated[list[int] | None, Option(min=0, metavar="SHARD", help="Run it again. Repeatable.")] = None,
) -> None:
    """Check a job's ledger of shards. The exit status is 1 if it does not hold up."""
    try:
        lines = _read_lines(file)
        job = next(lines)
        tally = _add_up(lines, set(rerun or ()))
        _check_totals(job, tally)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, StopIteration):
        raise BadInput(f"{file} is not a whole ledger. Save one with: bezzel jobs ledger ID -o FILE") from None
    for number in rerun or ():
        if number not in tally.chosen:
            raise BadInput(f"This ledger's shards run from 0 to {tally.shards - 1}.")
        _rerun(job, number, tally.chosen[number])


def _read_lines(file: Path) -> Iterator[Json]:
    with file.open("rb") as lines:
        yield from map(json.loads, lines)


def _add_up(shards: Iterator[Json], chosen: set[int]) -> Tally:
    tally = Tally()
    for shard in shards:
        tally.add(shard)
        if shard["number"] in chosen:
            tally.chosen[shard["number"]] = shard["subtotal"]
    return tally


def _check_totals(job: Json, tally: Tally) -> None:
    plan, result = job["plan"], job["result"] or {}
    has_enough = plan["enough_entries"] is not None and tally.totals["count"] >= plan["enough_entries"]
    if tally.units != plan["units"] and not has_enough:  # a list with a limit ends once it has that many
        raise Failure(f"The shards cover {tally.units:,} units of {plan['units']:,}.")
    print(f"shards\t{tally.shards}")
    for name, total in tally.totals.items():
        print(f"{as_text(name)}\t{total}")
    stated = result.get("part_count", result.get("count"))
    if job["kind"] == "queens.count" and stated not in (None, tally.totals["count"]):
        raise Failure(f"The subtotals add up to {tally.totals['count']}, and the job says {stated}.")


def _rerun(job: Json, number: int, subtotal: Json) -> None:
    from services.core.errors import Refusal
    from services.core.settings import Settings
    from services.kinds.in_memory import run_shard_in_memory
    from services.kinds.kind import Plan
    from services.kinds.registry import KINDS

    kind = KINDS.get(str(job["kind"]))
    if kind is None or kind.plan_version != job.get("plan_version"):
        raise BadInput("This release cuts that job into shards differently. Use the release that the ledger names.")
    try:
        found = run_shard_in_memory(kind, job["spec"], Settings(), Plan(**job["plan"]), number)
    except (Refusal, ValueError, LookupError, TypeError) as error:
        raise BadInput(f"The ledger's job cannot be run here: {error}") from None
    if json.loads(json.dumps(found)) != subtotal:
        raise Failure(f"Shard {number} gives {json.dumps(found)} here, and the ledger says {json.dumps(subtotal)}.")
    print(f"shard {number}\tconfirmed")
