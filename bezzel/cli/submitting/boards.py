"""The queens boards that a command is asked about: their sizes or a CSPLib file, and their constraints."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bezzel.cli.exits import BadInput
from bezzel.cli.options import Blocked, Fixed, Torus, given, read_size, read_sizes, square_fields
from bezzel.client.records import Json

SizesOrFile = Annotated[
    list[str], Argument(metavar="SIZES...|FILE", help="Board sizes, such as 8 or 4..18, or a CSPLib .param file.")
]


@dataclass(frozen=True)
class Boards:
    sizes: list[int]
    is_batch: bool
    """A range makes a batch even if it holds one size, so that a script gets one shape of output."""
    fields: Json = field(default_factory=dict)
    """What the boards share, as fields of a request."""
    inputs: Sequence[Path] = ()
    """The file that they were read from, if any."""

    @classmethod
    def of_sizes(cls, texts: list[str]) -> "Boards":
        if len(texts) == 1 and (n := read_size(texts[0])) is not None:
            return cls([n], is_batch=False)
        return cls(read_sizes(texts), is_batch=True)


@dataclass(frozen=True)
class BoardOptions:
    fixed: Fixed = None
    blocked: Blocked = None
    torus: Torus = False
    diagonals: Annotated[
        int | None, Option(min=0, metavar="COUNT", help="Take only the first so many of a file's excluded diagonals.")
    ] = None

    def read(self, texts: list[str], base: int | None) -> Boards:
        """Read a command's arguments, which are either sizes or the name of one file."""
        if len(texts) == 1 and _names_a_file(texts[0]):
            return self.read_file(Path(texts[0]), base)
        if self.diagonals is not None:
            raise BadInput("--diagonals is for a .param file that lists excluded diagonals.")
        boards = Boards.of_sizes(texts)
        return Boards(boards.sizes, boards.is_batch, self._added_to({}))

    def read_file(self, path: Path, base: int | None) -> Boards:
        from bezzel.cli.files.requests import read_instance

        instance = read_instance(path, base or 0, self.diagonals)
        n = instance.pop("n")
        return Boards([n], is_batch=False, fields=self._added_to(instance), inputs=[path])

    def _added_to(self, instance: Json) -> Json:
        fields = instance | given(torus=self.torus or None)
        for name, squares in square_fields(fixed=self.fixed, blocked=self.blocked).items():
            fields[name] = fields.get(name, []) + squares
        return fields


def _names_a_file(text: str) -> bool:
    """Tell a file's name from sizes. A size stays a size even if a file has that name."""
    try:
        Boards.of_sizes([text])
    except BadInput:
        return text == "-" or text.lower().endswith(".param") or Path(text).exists()
    return False
