"""Chooses how to tile a board."""

from dataclasses import dataclass
from typing import Literal

from services.core.checkpoint import Checkpoint, carry_on
from services.tiling.blocks import Bands, Block, Layout, Pattern, Tiling
from services.tiling.board import Board
from services.tiling.marks import numbered
from services.tiling.solving.obstacles import Cause, Obstacle, find_obstacle
from services.tiling.solving.search import DeadEnd, search
from services.tiling.solving.strips import Strips
from services.tiling.solving.textbook import Textbook, is_textbook

Method = Literal["recursion", "strips", "search"]


def method_for(board: Board) -> Method:
    if len(board.missing) > 1:
        return "search"
    return "recursion" if is_textbook(board) else "strips"


def solve(board: Board, checkpoint: Checkpoint = carry_on) -> Tiling | Obstacle:
    """Return a board's tiling, or why it has none. Only a search takes time: the others make blocks when asked."""
    if obstacle := find_obstacle(board):
        return obstacle
    match method_for(board):
        case "recursion":
            return Textbook(board.rows, board.missing[0])
        case "strips":
            return Strips(board)
    try:
        return OneBlock(board, numbered(search(board, checkpoint)))
    except DeadEnd as dead_end:
        return Obstacle(Cause.DEAD_END, number=dead_end.line)


@dataclass(frozen=True)
class OneBlock:
    board: Board
    pattern: Pattern

    @property
    def layout(self) -> Layout:
        return Layout(Bands.whole(self.board.rows), Bands.whole(self.board.cols))

    def block(self, index: int) -> Block:
        return Block(self.layout.place(index), self.pattern, range(1, self.board.squares_to_cover // 3 + 1))
