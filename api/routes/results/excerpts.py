"""Which solutions a request asks for, and how they are to be written."""

import re

from pydantic import Field

from api.access.cost import Cost
from api.framework.routing import LARGEST_INDEX, BaseQuery
from api.framework.state import admission, limits
from api.routes.results.opening import Opened, open_result
from services.core.errors import InvalidRequest, NotFound, WrongKind
from services.queens.showing.notations import Notation
from services.results.exports.excerpt import Excerpt
from services.results.exports.sampling import Indexes, sample_indexes
from services.results.prefixes import run_beginning_with
from services.results.solution_list import SolutionList

PREFIX = re.compile(r" *[0-9]{1,15} *(, *[0-9]{1,15} *)*")


class NotationQuery(BaseQuery):
    notation: Notation = Field(default="columns", description="How each solution is written.")


class SelectionQuery(BaseQuery):
    prefix: str | None = Field(
        default=None,
        description="Only the solutions that begin with these columns, such as 1,3. `offset` then counts within them.",
    )
    partial: bool = Field(default=False, description="Read what an unfinished list has stored from index 0.")
    offset: int = Field(default=0, ge=0, le=LARGEST_INDEX, description="The index of the first solution.")
    limit: int | None = Field(default=None, ge=1, le=LARGEST_INDEX, description="All the rest by default.")
    sample: int | None = Field(
        default=None,
        ge=1,
        le=LARGEST_INDEX,
        description="So many solutions, drawn uniformly without repeats, in place of `offset` and `limit`.",
    )
    seed: int = Field(default=0, ge=0, lt=2**64, description="The same seed draws the same sample.")

    def run(self, opened: Opened[SolutionList]) -> range:
        """Return the indexes that the rest of the query chooses from. The request is charged for choosing."""
        solutions = opened.reader
        if self.sample is not None and not opened.is_whole:
            raise InvalidRequest("A list's beginning is no fair sample of it. Wait for the job to succeed.", "/sample")
        prefix = self._prefix(solutions, opened.base) if self.prefix else None
        draws = min(self.sample or 0, solutions.total)
        admission().charge(Cost(numbers=draws + (solutions.shape.length if prefix else 0)))
        return run_beginning_with(solutions, prefix) if prefix else range(solutions.total)

    def _prefix(self, solutions: SolutionList, base: int) -> list[int]:
        if not solutions.is_sorted:
            detail = "This list is not sorted, so it cannot be searched. Download it, and filter it yourself."
            raise InvalidRequest(detail, "/prefix")
        if not PREFIX.fullmatch(text := self.prefix or ""):
            raise InvalidRequest("Write the first rows' columns with commas between, such as 1,3.", "/prefix")
        numbers, shape = [int(number) - base for number in text.split(",")], solutions.shape
        if len(numbers) > shape.length:
            raise InvalidRequest(f"It has {len(numbers):,} numbers, and a solution has {shape.length:,}.", "/prefix")
        if not 0 <= min(numbers) <= max(numbers) < shape.bound:
            raise InvalidRequest(f"Its numbers run from {base} to {shape.bound - 1 + base}.", "/prefix")
        return numbers

    def indexes(self, run: range) -> range | Indexes:
        """Choose from the run. A parameter at its default counts as left out, as generated clients send them all."""
        if self.sample is None:
            if self.seed:
                raise InvalidRequest("It only chooses a sample. Add `sample`, or remove `seed`.", "/seed")
            return run[self.offset :][: self.limit]
        for name in ("offset", "limit"):
            if getattr(self, name) != type(self).model_fields[name].default:
                raise InvalidRequest(f"A sample is drawn from the whole list. Remove `{name}` or `sample`.", f"/{name}")
        limits().enforce("max_page_numbers", min(self.sample, len(run)), "The number of indexes to draw", "/sample")
        return run.start + sample_indexes(len(run), self.sample, self.seed)


class FileQuery(SelectionQuery, NotationQuery):
    symmetry: bool = Field(default=False, description="Makes each entry the record of its solution's class.")
    indexed: bool = Field(default=False, description="Makes each entry a record of its `index` and its `solution`.")

    def excerpt(self, opened: Opened[SolutionList], run: range) -> Excerpt:
        solutions = opened.reader.without_board()
        return Excerpt(solutions, self.indexes(run), self.notation, opened.base, self.symmetry, self.indexed)


class PageQuery(FileQuery):
    limit: int = Field(default=100, ge=1, le=LARGEST_INDEX, description="The most solutions in the page.")


def open_boards(job_id: str, base: int | None, partial: bool = False) -> Opened[SolutionList]:
    """Open a list that has at least one board."""
    opened = open_result(job_id, "solutions", base, partial)
    if not opened.reader.shape.is_board:
        raise WrongKind("This list's entries are not boards. Read one as a page, with ?offset=INDEX&limit=1.")
    if not opened.reader.total and not opened.is_whole:
        raise NotFound("This job has stored no solution so far.")
    if not opened.reader.total:
        raise NotFound(f"This job has no solution to show. {opened.reason}".strip())
    return opened


def open_solution(job_id: str, index: int, query: BaseQuery) -> Opened[SolutionList]:
    opened = open_boards(job_id, query.base)
    if index >= (total := opened.reader.total):
        raise NotFound(f"There is no solution at that index. This job's indexes run from 0 to {total - 1}.")
    return opened


def enforce_entry_size(excerpt: Excerpt) -> None:
    """Refuse an entry that is too large. One solution in `columns` is always allowed, as that is how it is stored."""
    if excerpt.notation != "columns":
        what = f"The count of numbers in one entry, as `{excerpt.notation}` rather than `columns`,"
        limits().enforce("max_page_numbers", excerpt.entry_numbers, what, "/notation")


def enforce_page_size(excerpt: Excerpt) -> None:
    if len(excerpt) == 1:
        enforce_entry_size(excerpt)
        return
    what = f"At {excerpt.entry_numbers:,} to an entry, the count of numbers in this page (a file has no such limit)"
    pointer = "/limit" if isinstance(excerpt.indexes, range) else "/sample"
    limits().enforce("max_page_numbers", excerpt.numbers, what, pointer)
