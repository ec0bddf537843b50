"""Reads the `.param` files of CSPLib problems 79 (completion, excluded diagonals) and 80 (blocked n-queens)."""

import re
from typing import Any

COMMENT = re.compile(r"\$.*|^[ \t]*(?:#|language\b).*", re.MULTILINE)
TOKEN = re.compile(r"-?[0-9]+|\w+|\S")
NUMBER = re.compile(r"-?[0-9]{1,15}")

FIELDS = {"init": "fixed", "blocks": "blocked"}
BASES = {"init": 0, "blocks": 1}
SIZES = ("n", "numdiags")
MOST_EXCLUDED = 2**21
"""More squares than a request has room for."""


class ParamError(ValueError):
    def __init__(self, line: int, detail: str) -> None:
        super().__init__(f"line {line}: {detail}")
        self.line = line


class Tokens:
    def __init__(self, text: str) -> None:
        lines = COMMENT.sub("", "\n".join(text.replace("\ufeff", "").splitlines())).split("\n")
        self.left: list[tuple[int, str]] = [
            (number, token) for number, line in enumerate(lines, 1) for token in TOKEN.findall(line)
        ][::-1]
        self.line = 1

    def accept(self, *choices: str) -> str | None:
        if not self.left or self.left[-1][1].lower() not in choices:
            return None
        self.line, token = self.left.pop()
        return token.lower()

    def expect(self, *choices: str) -> str:
        if token := self.accept(*choices):
            return token
        raise self._unexpected(" or ".join(map(repr, choices)))

    def number(self) -> int:
        if not self.left or not NUMBER.fullmatch(self.left[-1][1]):
            raise self._unexpected("a whole number")
        self.line, token = self.left.pop()
        return int(token)

    def _unexpected(self, wanted: str) -> ParamError:
        if not self.left:
            return ParamError(self.line, f"expected {wanted}, but the file ends.")
        line, token = self.left[-1]
        return ParamError(line, f"expected {wanted}, but found {token[:20]!r}.")


def read_param(text: str, diagonals: int | None = None) -> dict[str, Any]:
    """Read a file as the fields of a `queens.solve` request, 0-based.

    In the file, `init` counts from 0 and `blocks` from 1.

    The squares of the diagonals in `diags` are blocked: of all, or of the first `diagonals`.
    """
    values = _lettings(Tokens(text))
    if "n" not in values:
        raise ParamError(1, "the size of the board is not given. Add a line like 'letting n = 8'.")
    n, listed = values["n"], values.get("diags", [])
    if values.get("numdiags", len(listed)) != len(listed):
        raise ParamError(1, f"numdiags is {values['numdiags']}, but diags lists {len(listed)}.")
    if diagonals is not None and not 0 <= diagonals <= len(listed):
        raise ParamError(1, f"{diagonals} diagonals are asked for, but it lists {len(listed)}.")
    fields = {FIELDS[name]: [_on_board(pair, n, name) for pair in values[name]] for name in FIELDS if name in values}
    if "diags" in values:
        fields["blocked"] = fields.get("blocked", []) + _excluded(listed[:diagonals], n)
    return {"n": n} | fields


def _lettings(tokens: Tokens) -> dict[str, Any]:
    values: dict[str, Any] = {}
    while tokens.left:
        tokens.accept("letting")
        if (name := tokens.expect("n", *FIELDS, "numdiags", "diags")) in values:
            raise ParamError(tokens.line, f"{name} is given twice. Keep one.")
        tokens.expect("=", "be")
        values[name] = _size(tokens, name) if name in SIZES else _pairs(tokens)
    return values


def _size(tokens: Tokens, name: str) -> int:
    least = 1 if name == "n" else 0
    if (size := tokens.number()) < least:
        raise ParamError(tokens.line, f"{name} is {size}, and must be {least} or more.")
    return size


def _pairs(tokens: Tokens) -> list[tuple[int, int, int]]:
    """Read a list of pairs, and return each after the number of its line in the file."""
    pairs = []
    tokens.expect("[")
    while tokens.expect("[", "]") == "[":
        first, _, second, _ = tokens.number(), tokens.expect(","), tokens.number(), tokens.expect("]")
        pairs.append((tokens.line, first, second))
        tokens.accept(",")
    return pairs


def _on_board(square: tuple[int, int, int], n: int, name: str) -> list[int]:
    (line, row, col), base = square, BASES[name]
    if not (base <= row < n + base and base <= col < n + base):
        raise ParamError(line, f"[{row}, {col}] is off the board: in {name}, both run from {base} to {n - 1 + base}.")
    return [row - base, col - base]


def _excluded(diagonals: list[tuple[int, int, int]], n: int) -> list[list[int]]:
    """List the squares of the diagonals.

    `[d, 1]` is the line row + col = d, and `[d, 0]` is row − col = d − (n − 1).
    """
    squares: set[tuple[int, int]] = set()
    count = 0
    for line, number, direction in diagonals:
        if direction not in (0, 1) or not 0 <= number <= 2 * (n - 1):
            raise ParamError(line, f"[{number}, {direction}] is no diagonal: give 0 to {2 * (n - 1)}, then 0 or 1.")
        rows = range(max(0, number - (n - 1)), min(number, n - 1) + 1)
        if (count := count + len(rows)) > MOST_EXCLUDED:
            raise ParamError(line, f"the diagonals up to here have over {MOST_EXCLUDED:,} squares, too many to send.")
        squares.update((row, number - row if direction else row - number + (n - 1)) for row in rows)
    return [list(square) for square in sorted(squares)]
