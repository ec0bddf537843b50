"""`bezzel referee`: merges a ledger's subtotals as the service does, and runs shards again. It needs no service."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option, Typer

from bezzel.cli.exits import BadInput, Failure, as_text
from bezzel.cli.help import examples
from bezzel.cli.jobs.finding import PANEL
from bezzel.cli.views.terminal import say
from bezzel.client.records import Json

if TYPE_CHECKING:
    from services.kinds.kind import Kind, Plan

NOT_FROM_SUBTOTALS = ("stored_bytes", "audited", "audited_on_other_host")
"""The fields of a result that describe how it was made and stored."""
OTHER_RELEASE = "This release cuts that job into shards differently. Use the release that the ledger names."
LONGEST_QUOTE = 200

app = Typer()


class Subtotals(Sequence[Json]):
    """Holds the subtotals as text, since a count that took months has millions."""

    def __init__(self) -> None:
        self.texts: list[str] = []

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, number: Any) -> Any:
        return json.loads(self.texts[number])


class Ledger(NamedTuple):
    kind: Kind[Any, Any]
    spec: Json
    problem: Any
    plan: Plan
    is_planned_as_here: bool
    stated_result: Json | None
    subtotals: Subtotals
    entries: int
    """The sum of the subtotals' `count`. For a list, it is how many entries were stored."""


@app.command(
    rich_help_panel=PANEL,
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
    from bezzel.cli.files.text import END_OF_FILE, opened

    with opened(file) as source, _refusing_other_files(file):
        lines = (line.strip(f"\ufeff{END_OF_FILE} \t\n") for _, line in source.lines())
        ledger = _read_ledger(map(json.loads, filter(None, lines)))
        if rerun and max(rerun) >= len(ledger.subtotals):
            raise BadInput(f"This ledger's shards run from 0 to {len(ledger.subtotals) - 1}.")
        print(f"shards\t{len(ledger.subtotals)}")
        _check_result(ledger)
        for number in rerun or ():
            _rerun(ledger, number)


@contextmanager
def _refusing_other_files(file: Path) -> Iterator[None]:
    from services.core.errors import Refusal

    try:
        yield
    except Refusal as refusal:
        raise BadInput(f"The ledger's job is not allowed here: {refusal}") from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, StopIteration):
        raise BadInput(f"{file} is not a whole ledger. Save one with: bezzel jobs ledger ID -o FILE") from None


def _read_ledger(lines: Iterator[Json]) -> Ledger:
    from services.core.settings import Settings
    from services.kinds.kind import Plan
    from services.kinds.registry import KINDS

    job = next(lines)
    if not (kind := KINDS.get(job["kind"])):
        raise BadInput(f"This release has no kind {job['kind']!r}. Use the release that the ledger names.")
    problem = kind.problem(kind.request_type.model_validate({"kind": kind.name, **job["spec"]}), Settings())
    plan = Plan(**job["plan"])
    is_planned_as_here = job["plan_version"] == kind.plan_version
    return Ledger(kind, job["spec"], problem, plan, is_planned_as_here, job["result"], *_read_shards(lines, plan))


def _read_shards(shards: Iterable[Json], plan: Plan) -> tuple[Subtotals, int]:
    """Check that the shards cover the plan once, and return their subtotals and the sum of their `count`."""
    subtotals, covered, entries = Subtotals(), 0, 0
    for number, shard in enumerate(shards):
        units = plan.units_of(number)
        if (shard["number"], shard["range"]) != (number, [units.start, units.stop]):
            raise Failure(f"Shard {number}, from unit {units.start}, is missing or out of place.")
        if shard["subtotal"] is None:
            raise Failure(f"Shard {number} has no subtotal: it is unfinished, or damaged.")
        subtotals.texts.append(json.dumps(shard["subtotal"]))
        if type(count := shard["subtotal"].get("count")) is int:
            entries += count
        covered = units.stop
    has_enough = plan.enough_entries is not None and entries >= plan.enough_entries
    if covered != plan.units and not has_enough:  # a list with a limit ends once it has that many
        raise Failure(f"The shards cover {covered:,} units of {plan.units:,}.")
    return subtotals, entries


def _check_result(ledger: Ledger) -> None:
    """Print what the kind's own merge makes of the subtotals, and fail unless the stated result agrees."""
    from services.kinds.kind import Stored

    kind, stated = ledger.kind, ledger.stated_result or {}
    try:
        summary = kind.merge(ledger.problem, ledger.subtotals, Stored(ledger.entries, size=0))
        merged = json.loads(json.dumps(kind.result(ledger.problem, summary, 0)))
    except (ValueError, LookupError, TypeError, ArithmeticError) as error:
        faults = [f"The subtotals are inconsistent: {error}."]
    else:
        _print_single_values(merged)
        faults = [
            f"The subtotals give {name} = {_quoted(merged.get(name))}, and the job says {_quoted(value)}."
            for name, value in stated.items()
            if name not in NOT_FROM_SUBTOTALS and value != merged.get(name)
        ]
    if faults:
        raise Failure(*faults) if ledger.is_planned_as_here else BadInput(*faults, OTHER_RELEASE)
    print(f"result\t{'follows from the subtotals' if stated else 'none is stated'}")
    if unchecked := [name for name in stated if name in NOT_FROM_SUBTOTALS]:
        say(f"Not checked, as the subtotals do not show it: {', '.join(unchecked)}.", style="dim")


def _print_single_values(result: Json) -> None:
    for name, value in result.items():
        if name not in NOT_FROM_SUBTOTALS and isinstance(value, int | float | str):
            print(f"{as_text(name)}\t{as_text(value) if isinstance(value, str) else json.dumps(value)}")


def _rerun(ledger: Ledger, number: int) -> None:
    from services.core.settings import Settings
    from services.kinds.in_memory import run_shard_in_memory

    if not ledger.is_planned_as_here:
        raise BadInput(OTHER_RELEASE)
    found = run_shard_in_memory(ledger.kind, ledger.spec, Settings(), ledger.plan, number)
    stated = ledger.subtotals[number]
    if json.loads(json.dumps(found)) != stated:
        raise Failure(f"Shard {number} gives {_quoted(found)} here, and the ledger says {_quoted(stated)}.")
    print(f"shard {number}\tconfirmed")


def _quoted(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"
