"""Takes off what a program, an export or a terminal puts around a board."""

import re
import unicodedata

from services.queens.symmetry import SYMMETRIES

SPELLINGS = str.maketrans(
    dict.fromkeys("\"'`“”‘’\ufeff\u200b\ufe0e\ufe0f\x1a")
    | dict.fromkeys("({", "[")
    | dict.fromkeys(")}", "]")
    | dict.fromkeys("│┃║", "|")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
    | {"−": "-"}
)
COLOURS = re.compile(r"\x1b\[[0-9;]*m")
NUMPY_WORDS = re.compile(r"dtype=[\w.<>]+|(?=[a-z])\b(?:np\.|numpy\.)?(?:array|u?int\d+)(?=\[)")
JSON_RECORD = re.compile(r"[\[,]\s*+solution:\s*+(\[[^:]*\])")
CSV_RECORD = re.compile(rf"^\d++([,;\t])(.+)\1(?:{'|'.join(SYMMETRIES)})\1[1248]\s*?$", re.MULTILINE)
FEN = re.compile(r"((?:(?:Q|[1-9][0-9]?+)++/)++(?:Q|[1-9][0-9]?+)++)(?: [wb] [-\w ]*)?", re.IGNORECASE)
LONGEST_FEN = 10_000

BOXED_SIGN = re.compile(r"\[([ .Qq♛♕])\]")
WRAPPED_LIST = re.compile(r"\[[^\[\]\n]*+\n[^\[\]]*+\]")
BETWEEN_LISTS = re.compile(r"\]\s*+[,;]?\s*+\[")
BRACKETS = re.compile(r"[\[\]]")


def unwrapped(text: str) -> str:
    """The same board with no quotes or brackets, and each list on a line of its own."""
    text = unicodedata.normalize("NFKC", COLOURS.sub("", text)).replace("\r\n", "\n")
    text = NUMPY_WORDS.sub("", text.translate(SPELLINGS))
    if solutions := JSON_RECORD.findall(text):
        text = "\n".join(solutions)
    return _without_brackets(_drawn_if_fen(CSV_RECORD.sub(_solution_of_csv_record, text)))


def _solution_of_csv_record(record: re.Match[str]) -> str:
    """Between its index and its symmetry are the solution and the representative."""
    cells = record[2].split(record[1])
    return ",".join(cells[: len(cells) // 2])


def _drawn_if_fen(text: str) -> str:
    fen = len(text) <= LONGEST_FEN and "Q" in text.upper() and FEN.fullmatch(text.strip())
    return re.sub(r"[1-9][0-9]?", lambda gap: "." * int(gap[0]), fen[1]) if fen else text


def _without_brackets(text: str) -> str:
    """Where each line is a label and a list, the two stay together."""
    text = BOXED_SIGN.sub(lambda box: box[1].replace(" ", "."), text)
    text = WRAPPED_LIST.sub(lambda wrapped: wrapped[0].replace("\n", " "), text)
    text, joints = BETWEEN_LISTS.subn("\n", text)
    return BRACKETS.sub("\n" if joints or text.count("[") == 1 else "", text)
