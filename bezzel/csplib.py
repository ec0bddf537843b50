"""Reads the `.param` files of CSPLib problems 79 (n-queens completion) and 80 (blocked n-queens)."""

import re
from typing import Any

COMMENT = re.compile(r"\$.*|^[ \t]*(?:#|language\b).*", re.MULTILINE)
TOKEN = re.compile(r"-?[0-9]+|\w+|\S")
NUMBER = re.compile(r"-?[0-9]{1,15}")

FIELDS = {"init": "fixed", "blocks": "blocked"}
BASES = {"init": 0, "blocks": 1}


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


def read_param(text: str) -> dict[str, Any]:
    """The fields of a `queens.solve` request, 0-based. In the file, `init` counts from 0 and `blocks` from 1."""
    values = _lettings(Tokens(text))
    if "n" not in values:
        raise ParamError(1, "the size of the board is not given. Add a line like 'letting n = 8'.")
    n = values.pop("n")
    return {"n": n} | {
        FIELDS[name]: [_on_board(square, n, name) for square in squares] for name, squares in values.items()
    }


def _lettings(tokens: Tokens) -> dict[str, Any]:
    values: dict[str, Any] = {}
    while tokens.left:
        tokens.expect("letting")
        if (name := tokens.expect("n", *FIELDS)) in values:
            raise ParamError(tokens.line, f"{name} is given twice. Keep one.")
        tokens.expect("=", "be")
        values[name] = _side(tokens) if name == "n" else _squares(tokens)
    return values


def _side(tokens: Tokens) -> int:
    if (n := tokens.number()) < 1:
        raise ParamError(tokens.line, f"n is {n}, and must be 1 or more.")
    return n


def _squares(tokens: Tokens) -> list[tuple[int, int, int]]:
    """Each square's line in the file, row and column."""
    squares = []
    tokens.expect("[")
    while tokens.expect("[", "]") == "[":
        row, _, col, _ = tokens.number(), tokens.expect(","), tokens.number(), tokens.expect("]")
        squares.append((tokens.line, row, col))
        tokens.accept(",")
    return squares


def _on_board(square: tuple[int, int, int], n: int, name: str) -> list[int]:
    (line, row, col), base = square, BASES[name]
    if not (base <= row < n + base and base <= col < n + base):
        raise ParamError(line, f"[{row}, {col}] is off the board: in {name}, both run from {base} to {n - 1 + base}.")
    return [row - base, col - base]
