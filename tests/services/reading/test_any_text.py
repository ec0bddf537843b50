"""Texts in every form keep their board whatever stands around them, and no damage to one gives a traceback."""

import random
import re
from contextlib import suppress

import pytest

from services.core.errors import InvalidRequest
from services.reading import boards
from services.reading.placement import NOTATIONS, Question
from services.reading.records import read_records
from services.reading.replies import read_reply
from services.reading.tilings import read_tiling, starts_like_tiling
from tests.services.reading.test_boards import COLUMNS, DRAWINGS, FOUR, SQUARES, read
from tests.services.reading.test_programs import BOTH_FROM_ONE, BOTH_FROM_ZERO, ONE_FROM_ONE, ONE_FROM_ZERO
from tests.support.processes import ROOT

SINGLE = [text for text in COLUMNS + SQUARES + DRAWINGS + ONE_FROM_ZERO if isinstance(text, str)]
TYPED = [file.read_text() for file in sorted((ROOT / "tests/bezzel/cli/typed").iterdir())]
TEXTS = SINGLE + ONE_FROM_ONE + BOTH_FROM_ONE + BOTH_FROM_ZERO + TYPED
PIECES = [
    *"0123 ,;|/:=\t\n[](){}\"'Qq.-_x#\\\ud800²٣",
    "9" * 30,
    "1e+99",
    "<answer>",
    "\\boxed{",
    "\n\n",
    "n = 9\n",
    "",
]


@pytest.mark.parametrize(
    "around", ["My 4 queens\n{}", "# note 3\n{}", "n = 4\n{}", "```text\n{}\n```", "{}\nfound: 92"]
)
def test_a_title_or_a_fence_changes_no_board(around):
    for text in SINGLE:
        assert read(around.format(text)) == (4, FOUR), text


def damaged(chance):
    text = chance.choice(TEXTS)
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randint(0, len(text)), chance.choice(TEXTS)
        piece = chance.choice(PIECES) if chance.random() < 0.8 else other[chance.randint(0, len(other)) :][:30]
        text = text[:at] + piece + text[at + chance.choice([0, 1, 1, 5, 500]) :]
    return text


def read_in_every_way(seed):
    text = damaged(chance := random.Random(seed))
    notation, n = chance.choice([None] * 9 + [*NOTATIONS]), chance.choice([None, None, None, 1, 2, 4, 12])
    question = Question(notation, n, chance.choice([None, 0, 1]))
    starts_like_tiling(text)
    with suppress(InvalidRequest):
        read_tiling(text, Question(shape=n and (n, n)))
    with suppress(InvalidRequest):
        list(read_records(enumerate(text.splitlines(), 1), "answer", "items"))
    with suppress(InvalidRequest):
        list(boards.read_boards(lambda: enumerate(text.splitlines(), 1), question, is_list=True).boards())
    with suppress(InvalidRequest):
        board, _ = read_reply(text, question)
        assert board.n == (n or board.n) > 0, text
        assert not len(board.strays()), text


def test_a_damaged_text_is_read_onto_its_board_or_refused():
    for seed in range(400):
        read_in_every_way(seed)


def test_the_manuals_new_form_is_one_entry(monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/reading-boards.md").read_text(), re.DOTALL)
    with pytest.raises(InvalidRequest):
        read("0@1 1@3 2@0 3@2")
    exec(code, names := {})
    monkeypatch.setattr(boards, "FORMS", (*boards.FORMS, names["AT_SIGNS"]))
    assert read("Mine\n0@1 1@3 2@0 3@2") == (4, FOUR)
