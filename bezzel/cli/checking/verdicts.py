"""Prints what `bezzel check` found: one file's verdict in full, or a line for each of several files."""

import sys
from contextlib import ExitStack
from pathlib import Path

from bezzel.cli.checking.checks import NOUNS, Checked, Checker
from bezzel.cli.exits import BAD_INPUT, UNSUCCESSFUL, BadInput, minding_the_pipe
from bezzel.cli.files.contents import Content
from bezzel.cli.views.terminal import print_json, say, tell
from bezzel.cli.views.wording import counted
from bezzel.client.records import Json


def check_files(paths: list[Path], content: Content | None, fields: Json, needs_all: bool, as_json: bool) -> None:
    """Check the files, and exit with the status of the worst."""
    with ExitStack() as stack:
        checker = Checker(content, fields, needs_all, stack)
        report = _report_several if len(paths) > 1 or paths[0].is_dir() else _report_one
        status = report(checker, _files_in(paths), as_json)
    if status:
        sys.exit(status)


def _files_in(paths: list[Path]) -> list[Path]:
    """Replace each folder with the files in it and below it, apart from hidden ones."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
        elif found := [file for file in sorted(path.rglob("*")) if _is_shown(file, path)]:
            files += found
        else:
            raise BadInput(f"{path} has no files to check.")
    return files


def _is_shown(file: Path, folder: Path) -> bool:
    return file.is_file() and not any(part.startswith((".", "__")) for part in file.relative_to(folder).parts)


def _report_one(checker: Checker, files: list[Path], as_json: bool) -> int:
    checked = checker.check(files[0])
    with minding_the_pipe():
        print_json(checked.verdict) if as_json else _print_verdict(checked)
    return 0 if checked.is_sound else UNSUCCESSFUL


def _report_several(checker: Checker, files: list[Path], as_json: bool) -> int:
    """Check every file. One that cannot be read gets its line like the others."""
    from bezzel.cli.views.tables import print_columns  # one list is checked without the time to load the client

    entries, details = [], []
    for file in files:
        try:
            checked = checker.check(file)
        except BadInput as error:
            details.append(error.args[0].removeprefix(str(file)).lstrip(",: "))
            entries.append({"file": str(file), "result": "unreadable", "error": details[-1]})
        else:
            details.append(" ".join([_headline(*checked), *map(_fault_line, checked.verdict["faults"][:1])]))
            entries.append({"file": str(file), "result": "passed" if checked.is_sound else "failed"} | checked.verdict)
    results = [entry["result"] for entry in entries]
    with minding_the_pipe():
        if as_json:
            print_json({"files": entries})
        else:
            print_columns({"file": list(map(str, files)), "result": results, "detail": details})
            say(f"{results.count('passed'):,} of {counted(len(files), 'file')} passed.")
    return BAD_INPUT if "unreadable" in results else UNSUCCESSFUL if "failed" in results else 0


def _print_verdict(checked: Checked) -> None:
    verdict = checked.verdict
    tell(_headline(*checked), style="bold green" if checked.is_sound else "bold red")
    for fault in verdict["faults"]:
        tell(f"  {_fault_line(fault)}")
    if (unlisted := verdict.get("faulty", 0) - len(verdict["faults"])) > 0:
        tell(f"  and {unlisted:,} more.")
    if "read_as" in verdict:  # an older service does not say
        say(verdict["read_as"], style="dim")


def _fault_line(fault: Json) -> str:
    place = ", ".join(f"{unit} {fault[unit]}" for unit in ("line", "index") if unit in fault)
    return f"{place}: {fault['detail']}" if place else str(fault["detail"])


def _list_headline(verdict: Json) -> str:
    size = f" of n={verdict['n']}" if verdict["n"] else ""
    listed = counted(verdict["solutions"], "solution") + size
    if not verdict["valid"]:
        return f"Not valid: {verdict['faulty']:,} of {listed}."
    if "expected" not in verdict:
        return f"Valid: {listed}, none repeated."
    if verdict["complete"]:
        return f"Valid: {listed}, none repeated and none missing."
    return f"Not complete: it has {verdict['solutions']:,} of the {counted(verdict['expected'], 'solution')}{size}."


def _headline(content: Content, verdict: Json) -> str:
    if content == "list":
        return _list_headline(verdict)
    if not verdict["valid"]:
        return f"Not valid as {NOUNS[content]}."
    if content == "tiling":
        has_several_holes = len(verdict.get("holes", ())) > 1
        return f"Valid: a tiling{' of a board with several squares missing' * has_several_holes}."
    if not verdict["complete"]:
        return "Not complete: no queen attacks another, but some are still to be placed."
    move = verdict["symmetry"].replace("_", " ")
    relation = "the representative" if move == "identity" else f"the {move} of the representative"
    return f"Valid: a solution of n={len(verdict['solution'])}, and {relation} of a class of {verdict['class_size']}."
