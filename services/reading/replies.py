"""Finds the final answer in a language model's reply. The rules look only at where things stand, never at a board.

1. Reasoning, in tags such as `<think>`, is never the answer.
2. A marked answer wins, and the last one counts. The marks are `<answer>`, `\\boxed{` and `Final answer:`.
3. With no mark, a reply that has no working is the answer as it stands. In any other, the last board is.
4. Words that take a board back, go on with the work or put the queens elsewhere leave the reply with no answer.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice, product
from typing import TYPE_CHECKING, Any, NamedTuple

from services.core.squares import Square
from services.reading.boards import read_board
from services.reading.errors import Unreadable, shown
from services.reading.latex import without_latex
from services.reading.placement import Placement, Question

if TYPE_CHECKING:
    from services.core.limits import Limits

REASONING_TAG = re.compile(
    r"(?:<\|?|\[(?=/?think\])|◁)(?:(/|end_of_)|begin_of_)?(?:think(?:ing)?|thoughts?|reasoning|scratchpad|analysis)"
    r"(?: [^<>\n]{0,80})?(?:\|?>|[\]▷])",
    re.IGNORECASE,
)
"""Such as `<think>`, `[THINK]`, `◁think▷` and `<|begin_of_thought|>`. The group is set in a closing tag."""
OTHER_TAG = re.compile(r"<\|\w{1,40}\|>|</?solution>", re.IGNORECASE)
MARK = re.compile(
    r"(?=[<\\f])(?:(?P<tag><(?:final_)?answer ?>)(?![`'\"]|[ .]*+(?:</answer>[`'\" ]*)?(?:tags?\b|and </))"
    r"|(?P<box>\\(?:boxed|fbox) ?\{)"
    r"|(?<!not my )\bfinal answer[* ]*+(?:\([^()\n]{1,40}\)[* ]*+(?=:))?"
    r"(?:(?:is|should be|would be)\b(?! (?:as |shown |given |the board )*above)[* ]*:?|:|$))",
    re.IGNORECASE | re.MULTILINE,
)
CLOSING_TAG = re.compile(r"</(?:final_)?answer ?>", re.IGNORECASE)
BRACE = re.compile(r"(?<!\\)[{}]")
WORDS = re.compile(r"(?![QXOqxo]{2})[^\W\d_]{2}")
BOARD_LABEL = re.compile(
    r'[-* ]*+row ?\d{1,9}\W{0,3}:|[ {]*+"?(?:board|solution|answer|queens)(?:": ?| ?= ?)(?=\[)', re.IGNORECASE
)
"""Words that may start a line of a board: `Row 2:`, or a name in JSON or in code."""
SQUARES = re.compile(r"(?:[^\dQq♛♕xX]*+[\dQq♛♕xX]){3}")
ONLY_A_BOARD = re.compile(r"[-\d_.,|\[\]Q \n]*+")
"""A reply with no letter but Q. Searching its lines for words would take longer than reading its board."""
STATED_BOARD = re.compile(r"[\[(:=][^a-z]*\d\W+\d\W+\d[^a-z]*$|(?:\b[Qq]?[a-z]\d{1,2}\b\W*){4}$")
"""A sentence that ends in a board, such as `So the columns are [1, 3, 0, 2].`"""
CONCLUSION = re.compile(r"\b(?:answer|solution)(?: is\b|[* ]*+[:=])", re.IGNORECASE)
LIST = re.compile(r"\[\d++(?:, ?\d++){3,}+\]")
SQUARE_IN_WORDS = re.compile(r"\brow ?(\d{1,9})\W{1,4}(?:[a-z]{1,6} ){0,4}col(?:umn)? ?(\d{1,9})", re.IGNORECASE)
DENIED_LIST = re.compile(r"\bnot [\[(]\d", re.IGNORECASE)
CHECKING = re.compile(r"diagonal|\bsums?\b|differences|\bused\b|distinct|unique|verif|check", re.IGNORECASE)
"""With one of these, the numbers that end a sentence only check a board."""
SENTENCE = re.compile(r"(?:\b(?:[a-z]{2,}+|a|I),? ){4}", re.IGNORECASE)
MOST_SENTENCES_WITHOUT_WORKING, MOST_BOARDS_WITHOUT_WORKING = 3, 2
GIVING_UP = (
    r"no (?:valid |possible )?(?:solution|answer|completion)|impossible|unsolvable|give up|(?<!no )in(?:correct|valid)"
    r"|answer(?: is)?[*: ]++(?:none\b|n/a|-1\W*$|unsat|unknown)|no idea|I (?:do not|don't) know"
    r"|(?<!nothing )(?<!nothing is )wrong|none exists|maybe"
    r"|(?:not|n't) (?:an? )?(?:valid|correct|right|work|solution|sure|possible|be solved)"
    r"|(?:cannot|can't|could not|couldn't|unable to|not able to) (?:find|solve|complete)|^\W*+(?:or|alternatively)\b"
)
RETRACTION = re.compile(rf"\b(?:{GIVING_UP})", re.IGNORECASE | re.MULTILINE)
MORE_WORK = re.compile(
    rf"\b(?:{GIVING_UP}|wait\b|hmm|doubt|fails\b|backtrack|instead"
    r"|(?<!me to )(?<!free to )try\b|another (?:approach|placement))",
    re.IGNORECASE | re.MULTILINE,
)


class Answer(NamedTuple):
    """Some lines of a reply, the first of which is `line`. `place` says how they were found."""

    text: str
    line: int
    place: str
    words_after: str = ""
    """The rest of a reply that did not mark its answer."""


def read_reply(reply: str | list[Any], question: Question, limits: "Limits | None" = None) -> tuple[Placement, str]:
    """Read the board that is a reply's final answer, and say where and how it was read."""
    if not isinstance(reply, str) or (ONLY_A_BOARD.fullmatch(reply) and SQUARES.match(reply)):
        return read_board(reply, question, limits)
    *with_words, alone = find_answers(reply)
    for answer in with_words:
        with suppress(Unreadable):
            return _read(answer, question, limits)
    return _read(alone, question, limits)


def _read(answer: Answer, question: Question, limits: "Limits | None") -> tuple[Placement, str]:
    board, read_as = read_board(answer.text, question, limits, answer.line)
    for squares in _placements_in_words(answer.words_after, board.n):
        if not _has_queens_on(board, squares):
            raise Unreadable(answer.line, "It draws this board, and then puts the queens elsewhere in words.")
    return board, f"Found {answer.place}, from line {answer.line}. {read_as}" if answer.place else read_as


def _placements_in_words(text: str, n: int) -> Iterator[list[Square]]:
    """Yield the squares of each list of n columns in a sentence, and those named as in `row 0, column 3`."""
    sentences = "\n".join(
        line for line in text.splitlines() if not CHECKING.search(line) and "rows" not in line.lower()
    )
    for listed in LIST.findall(sentences):
        if len(columns := re.findall(r"\d{1,9}", listed)) == n:
            yield list(enumerate(map(int, columns)))
    if named := SQUARE_IN_WORDS.findall(sentences):
        yield [(int(row), int(col)) for row, col in named]


def _has_queens_on(board: Placement, squares: list[Square]) -> bool:
    """Tell whether every square holds a queen, with rows and columns each counted from 0 or from 1."""
    queens = set(map(board.square, range(len(board.rows))))
    return any(
        all((row - top, col - left) in queens for row, col in squares) for top, left in product((0, 1), repeat=2)
    )


def find_answers(reply: str) -> Iterator[Answer]:
    """Yield the answer. If it has words around it, also yield its board alone, for when the whole is unreadable."""
    has_text, reply = bool(reply.strip()), _without_reasoning(reply.replace("\r\n", "\n"))
    reply = OTHER_TAG.sub("", reply)
    if has_text and not reply.strip():
        raise Unreadable(None, "It has only reasoning, and no answer after that.")
    if not (marks := list(MARK.finditer(reply))):
        yield from _answers_among_words(reply, 1, is_marked=False)
        return
    mark = _last_mark(reply, marks)
    rest, line = reply[mark.end() :], 1 + reply.count("\n", 0, mark.end())
    if mark["tag"]:
        yield _enclosed(CLOSING_TAG.split(rest, 1)[0], line, "in its last <answer> tags")
    elif mark["box"]:
        yield _enclosed(_to_closing_brace(rest, line), line, "in its last \\boxed{}")
    else:
        yield from _answers_among_words(CLOSING_TAG.split(rest, 1)[0].lstrip("*"), line, is_marked=True)


def _without_reasoning(reply: str) -> str:
    """Blank out reasoning, and keep the numbers of the lines. It may lack its opening tag, or be cut off."""
    kept, start, is_reasoning = "", 0, False
    pieces: list[str] = []
    for tag in REASONING_TAG.finditer(reply):
        is_closing = bool(tag[1])
        if is_closing and not is_reasoning:
            kept, pieces = kept + "\n" * "".join(pieces).count("\n"), []
        piece = reply[start : tag.start()]
        pieces.append("\n" * piece.count("\n") if is_reasoning or is_closing else piece)
        start, is_reasoning = tag.end(), not is_closing
    return kept + "".join(pieces) + ("" if is_reasoning else reply[start:])


def _last_mark(reply: str, marks: list[re.Match[str]]) -> re.Match[str]:
    """Pick the last mark. But `The final answer is complete.` marks nothing, unless it gives up or a board follows."""
    mark = marks[-1]
    if len(marks) > 1 and not (mark["tag"] or mark["box"] or ":" in mark[0]):
        rest = reply[mark.end() :]
        if not RETRACTION.search(rest) and not any(map(_is_in_board, rest.splitlines())):
            return marks[-2]
    return mark


def _to_closing_brace(text: str, line: int) -> str:
    depth = 1
    for brace in BRACE.finditer(text):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return text[: brace.start()]
    raise Unreadable(line, "Its last \\boxed{ never closes. The reply was cut short.")


def _enclosed(text: str, line: int, place: str) -> Answer:
    _require_standing(RETRACTION, text, line)
    return Answer(_plain(text), line, place)


def _plain(text: str) -> str:
    if "\\n" in text and "\n" not in text.strip():  # line breaks that were escaped once too often
        text = text.replace("\\n", "\n")
    text = re.sub(r"(?m)^> ", "", text) if "> " in text else text  # a quotation in Markdown
    text = re.sub(r"<br ?/?>", "\n", text) if "<br" in text else text
    return without_latex(text) if "\\" in text or "$" in text else text


def _answers_among_words(text: str, line: int, is_marked: bool) -> Iterator[Answer]:
    """Find the board among words. After `Final answer:` the first counts, and with no mark the last."""
    text = CLOSING_TAG.sub("", text)
    lines = (text if text.lstrip().startswith("{") else _plain(text)).split("\n")
    spans = _board_spans(lines)
    start, stop = spans[0 if is_marked else -1] if spans else _last_paragraph(lines)
    before, after = "\n".join(lines[:start]), "\n".join(lines[stop if spans else start :])
    if is_marked:
        _require_standing(RETRACTION, before, line)
    _require_standing(RETRACTION if is_marked else MORE_WORK, after, line + (stop if spans else start))
    _require_standing(DENIED_LIST, lines[start], line + start)
    place = 'after its last "Final answer"' if is_marked else "as its last board"
    board = Answer("\n".join(lines[start:stop]), line + start, place, "" if is_marked or not spans else after)
    has_only_board = not before.strip() and not "".join(lines[stop:]).strip()
    if has_only_board or not _has_working(lines[:start] + lines[stop:], len(spans)):
        yield Answer("\n".join(lines), line, place if is_marked else "")
    if not has_only_board:
        yield board


def _has_working(other_lines: list[str], boards: int) -> bool:
    sentences = islice(filter(SENTENCE.search, other_lines), MOST_SENTENCES_WITHOUT_WORKING, None)
    return boards > MOST_BOARDS_WITHOUT_WORKING or any(sentences)


def _board_spans(lines: list[str]) -> list[tuple[int, int]]:
    """Find the runs of lines that have squares and no words, and a closing sentence that gives a board."""
    spans, start = [], 0
    for is_wordless, run in groupby(lines, _is_wordless):
        rows = list(run)
        if is_wordless and SQUARES.match("".join(rows)):
            has_heading = start > 0 and "col" in lines[start - 1].lower() and not SQUARES.match(lines[start - 1])
            spans.append((start - (has_heading and len(lines[start - 1]) < 80), start + len(rows)))
        start += len(rows)
    last = next((at for at in reversed(range(len(lines))) if lines[at].strip()), 0)
    for at in range(last, spans[-1][1] - 1 if spans else -1, -1):
        if _states_board(lines[at], is_last=at == last) and not (spans and CHECKING.search(lines[at])):
            return [*spans, (at, at + 1)]
    return spans


def _states_board(line: str, is_last: bool) -> bool:
    """Tell whether a sentence gives a board. Unless it ends the reply, it must call that the answer or the solution."""
    is_conclusion = CONCLUSION.search(line) is not None
    if not (is_last or is_conclusion) or _is_wordless(line):
        return False
    return bool(STATED_BOARD.search(line[-300:]) or (is_conclusion and LIST.search(line)))


def _is_wordless(line: str) -> bool:
    if line.lstrip().startswith("```"):
        return False
    label = BOARD_LABEL.match(line)
    return WORDS.search(line, label.end() if label else 0) is None


def _is_in_board(line: str) -> bool:
    return bool(SQUARES.match(line)) and (_is_wordless(line) or STATED_BOARD.search(line[-300:]) is not None)


def _last_paragraph(lines: list[str]) -> tuple[int, int]:
    stop = next((at + 1 for at in reversed(range(len(lines))) if any(map(str.isdecimal, lines[at]))), len(lines))
    return next((at + 1 for at in reversed(range(stop - 1)) if not lines[at].strip()), 0), stop


def _require_standing(doubt: re.Pattern[str], text: str, line: int) -> None:
    if found := doubt.search(text):
        line += text.count("\n", 0, found.start())
        raise Unreadable(line, f"It gives no final board, as it says {shown(text[found.start() :].splitlines()[0])}.")
