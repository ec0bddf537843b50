"""Rewrites a board that is typeset in LaTeX as the plain text that it shows."""

import re
from collections.abc import Iterable, Iterator

SIGNS = {"cdot": "·", "bullet": "•", "square": "□", "Box": "□", "blacksquare": "■", "times": "×", "circ": "○"}
ARRAY_OR_DISPLAY = re.compile(r"\\begin\{|^\s*+\\[\[\]]\s*$")
STEPS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\begin\{(?:array|tabular)\}\s*\{[^\n]{0,200}?\}(?![lcr|*{}]*\})|\\(?:begin|end)\{\w+\*?\}", ""),
        (r"\\(?:phantom|hspace)\{[^{}]{0,20}\}", " "),
        (r"\\underline\{[\s\\,;]{0,20}\}|\\_", "_"),
        (r"\\(?:text|math)[a-z]{0,6}\s?\{([^{}]{0,5000})\}", r"\1"),
        (r"\\(?:text|math)[a-z]{0,6}\s?\{([^{}]{0,5000})\}", r"\1"),  # as in \mathbf{\text{Q}}
        (r"\\\\(?:\[\w{1,9}\])?[ \t]*\n?", "\n"),
        (rf"\\({'|'.join(SIGNS)})\b", lambda command: SIGNS[command[1]]),
        (r"\\(?:hline|left|right|displaystyle|q?quad)\b|\\[ ,;:!()\[\]]|[$~]", " "),
        (r"\\([{}])", r"\1"),
        ("&", "|"),
    )
]


def without_latex(text: str) -> str:
    for pattern, plain in STEPS:
        text = pattern.sub(plain, text)
    return text


def with_plain_arrays(texts: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Rewrite the LaTeX arrays among some numbered lines, and the marks of display mathematics around them."""
    held: list[tuple[int, str]] = []
    for number, text in texts:
        if not held and ("\\" not in text or '"' in text or not ARRAY_OR_DISPLAY.search(text)):
            yield number, "" if text.startswith("$$") and not text.strip("$ \n") else text
            continue
        held.append((number, text.rstrip("\n")))
        if "\\end{" in text or "\\begin{" not in held[0][1]:
            rows = without_latex("\n".join(text for _, text in held)).splitlines()
            yield from ((min(held[0][0] + at, number), row) for at, row in enumerate(rows))
            held = []
    yield from held
