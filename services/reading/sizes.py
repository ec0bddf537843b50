"""Measures a board before it is read, as a row or a cell costs many times the memory of its text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from services.reading.cells import SEPARATORS

if TYPE_CHECKING:
    from services.core.limits import Limits

IS_IN_A_CELL = np.array([byte > ord(" ") and chr(byte) not in SEPARATORS + "/:" for byte in range(256)])
ENDS_OF_ROWS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029])}="


def limit_size(board: str | Sequence[object], limits: "Limits") -> None:
    """Refuse a board that has too many lines or cells."""
    if isinstance(board, str):
        lines, cells = max(map(board.count, ENDS_OF_ROWS)), _cells_in(board)
    elif board and isinstance(board[0], str | list):
        texts = "\n".join(row for row in board if isinstance(row, str))
        lines = max(len(board), *map(texts.count, ENDS_OF_ROWS))
        cells = _cells_in(texts) + sum(len(row) for row in board if isinstance(row, list))
    else:
        lines, cells = 0, len(board)
    limits.enforce("max_page_numbers", lines, "The number of lines", "/board")
    limits.enforce("max_check_cells", cells, "The number of cells", "/board")


def _cells_in(text: str) -> int:
    """Estimate the number of cells quickly."""
    inside = IS_IN_A_CELL[np.frombuffer(f" {text}".encode(errors="replace"), np.uint8)]
    return max(int(np.count_nonzero(inside[1:] > inside[:-1])), *map(text.count, SEPARATORS + "/"))
