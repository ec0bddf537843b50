"""The links to the pages, files and pictures of results, each as its name and its path under the job or the batch."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from math import isqrt
from typing import Any, NamedTuple

from api.files.exports import BATCH, JOB, Export
from services.core.limits import Limits
from services.kinds.kind import Kind
from services.kinds.stored_result import ResourceName
from services.results.stored_board import StoredBoard


class Link(NamedTuple):
    name: str
    path: str
    shows_entries: bool
    export: Export | None = None


class Links:
    def __init__(self, exports: Sequence[Export], pages: Mapping[ResourceName, str]) -> None:
        """Take the table's rows, and the paths of the resources that can also be read as pages of JSON."""
        self.exports, self.pages = exports, pages
        self._of_resources = cache(lambda resources: list(self._links(resources)))

    def of_kind(self, kind: Kind[Any, Any]) -> dict[str, str]:
        """Return every link that a result of this kind may have."""
        return {link.name: link.path for link in self._possible(kind)}

    def of_result(self, kind: Kind[Any, Any], reader: Any, limits: Limits) -> dict[str, str]:
        """Return the links of a result that this reader reads. Following one is never refused."""
        links = {link.name: link.path for link in self._possible(kind) if _is_served(link, reader, limits)}
        if isinstance(reader, StoredBoard) and reader.whole.squares > limits.max_page_numbers:
            side = isqrt(limits.max_page_numbers)
            links["board"] += f"?height={side}&width={side}"  # the window at its top left
        return links

    def of_batch(self, has_lists: bool) -> dict[str, str]:
        """Return the links `csv` and `ndjson`, to the results, and links such as `solutions_csv`, to the lists."""
        paths = (export.path.removeprefix(f"{BATCH}/") for export in self.exports if export.path.startswith(BATCH))
        links = {path.removeprefix("results.").replace(".", "_"): path for path in paths}
        return {name: path for name, path in links.items() if has_lists or not name.startswith("solutions")}

    def _possible(self, kind: Kind[Any, Any]) -> list[Link]:
        return self._of_resources(tuple(kind.stored.resources) if kind.stored else ())

    def _links(self, resources: Iterable[ResourceName]) -> Iterator[Link]:
        """Yield the links, each named for its format, such as `csv`. If that is taken, the resource's name leads."""
        taken: set[str] = set()
        for name in resources:
            exports = [export for export in self.exports if export.resource.name == name]
            shows_entries = any(export.resource.shows_entries for export in exports)
            if name in self.pages:
                yield Link(name, _under_job(self.pages[name]), shows_entries)
            extensions = {export.format.extension for export in exports}
            prefix = f"{name}_" if taken & extensions else ""
            for export in exports:
                yield Link(prefix + export.format.extension, _under_job(export.path), shows_entries, export)
            taken |= extensions


def _under_job(path: str) -> str:
    """Return a route's path below its job. A path to one solution leads to the first."""
    return path.removeprefix(f"{JOB}/").replace("<int:index>", "0")


def _is_served(link: Link, reader: Any, limits: Limits) -> bool:
    if link.shows_entries and not reader.total:
        return False
    return not (link.export and link.export.limit) or link.export.limit.allows(reader.side, limits)
