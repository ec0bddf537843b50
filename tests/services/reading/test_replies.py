"""The final answer of a model's reply is found by where it stands, and never by whether it is right."""

from contextlib import suppress

import pytest

from services.reading.errors import Unreadable
from services.reading.placement import Question
from services.reading.replies import read_reply

RIGHT, WRONG = [1, 3, 0, 2], [0, 1, 2, 3]
WORKING = "The given queen is at (0, 1), so row 1 can only take column 3.\nLet me try this board first:\n{other}\n" * 3


def drawn(board, between=" ", end="\n", empty="_"):
    return end.join(between.join("Q" if at == col else empty for at in range(4)) for col in board)


def written(reply, board, other):
    array = r"\begin{array}{|c|c|c|c|}\hline " + drawn(board, " & ", " \\\\ \\hline\n", r"\_") + r"\end{array}"
    parts = {"{board}": drawn(board), "{other}": drawn(other), "{list}": str(board), "{array}": array}
    for name, text in parts.items():
        reply = reply.replace(name, text)
    return reply


@pytest.mark.parametrize(
    "reply",
    [
        "{board}",
        "<answer>{board}</answer>",
        "<ANSWER>\n```\n{board}\n```\n</ANSWER>",
        "<answer>{other}</answer>\nNo, sorry.\n<answer>{board}</answer>",
        "<answer>{board}</answer>\nIts mirror image is\n{other}",
        "<answer>{board}</answer>\nI have put it in <answer> tags.",
        "<think><answer>{other}</answer></think>{board}",
        "{other}\n</think>\n{board}",
        "$\\boxed{{list}}$",
        "\\[\n\\boxed{{array}}\n\\]",
        "So we get:\n$$\n{array}\n$$",
        "**Final answer:**\n{board}\n\nNo two queens attack each other.",
        "The final answer is {list}.",
        "### Final Answer\n\n```text\n{board}\n```",
        "Here it is:\n```\n{board}\n```\nEach row has one queen.",
        "```\n{board}\n```\nNothing is wrong. Let me know if you want me to try another size.",
        "```\n{board}\n```\nThe columns used are: 0, 1, 2, 3.",
        "So the columns are {list}.",
        "{other}\nBut the answer is {list}, I think.",
        "{other}\nAnswer: {list}\nHope this helps!",
        '```json\n{"solution": {list}}\n```',
        "Final answer (0-indexed): {list}\nIts mirror image is\n{other}",
        "Final answer:\n{board}\nNo invalid placements remain.",
        "<|begin_of_box|>{board}<|end_of_box|>",
    ],
)
def test_the_final_answer_is_read_whether_or_not_it_is_right(reply):
    for board, other in (RIGHT, WRONG), (WRONG, RIGHT):
        for working in "", WORKING + "That does it.\n":
            text = written(working + reply, board, other)
            assert read_reply(text, Question(n=4))[0].solution().tolist() == board, text


@pytest.mark.parametrize(
    "reply",
    [
        "<think>{board}</think><answer>No solution</answer>",
        "<think>{board}</think>",
        "<think>Maybe\n{board}",
        "[THINK]\n{board}\n[/THINK]",
        "<|begin_of_thought|>\n{board}\n<|end_of_thought|>",
        "<analysis>\n{board}\n</analysis>",
        "{board}\n**Answer:** None",
        "The answer is not {list}.",
        "<answer>{board}</answer>\nFinal answer: it is impossible.",
        "<answer>{board}\n\n{other}</answer>",
        "<answer>{other}\nor\n{board}</answer>",
        "{board}\nWait, that fails. Let me try again.",
        "An example of the format:\n{board}\nI am not able to solve yours.",
        "{board}\nSo there is no solution.",
        "{board}\n\\boxed{[1, 3",
    ],
)
def test_a_reply_with_no_single_final_board_has_no_answer(reply):
    with pytest.raises(Unreadable):
        read_reply(written(reply, RIGHT, WRONG), Question(n=4))


def test_lines_are_numbered_as_in_the_whole_reply():
    with pytest.raises(Unreadable) as refusal:
        read_reply("<think>\n\n</think>\n<answer>\n.Q..\n...Q\nQ..\n..Q.</answer>", Question(n=4))
    assert refusal.value.line == 7


@pytest.mark.parametrize(
    "words",
    [
        lambda board: f"So I go with {board} in the end.",
        lambda board: "\n".join(f"Row {row}: Column {col}" for row, col in enumerate(board)),
        lambda board: " ".join(f"In row {row + 1} the queen is in column {col + 1}." for row, col in enumerate(board)),
    ],
)
def test_an_unmarked_board_stands_only_if_the_words_after_it_agree(words):
    working = written(WORKING, RIGHT, RIGHT)
    board, _ = read_reply(working + words(RIGHT), Question(n=4))
    assert board.solution().tolist() == RIGHT
    with suppress(Unreadable):
        board, _ = read_reply(working + words(WRONG), Question(n=4))
        assert board.solution().tolist() == WRONG
