"""The layout of `--help`."""

from typing import Any

from typer.core import TyperGroup

UNWRAPPED = "\b\n"


class Sections(TyperGroup):
    """Lists commands under the headings of their panels, which plain help would leave out."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        width = max(map(len, self.commands))
        for name, command in self.commands.items():
            row = name.ljust(width), command.get_short_help_str(formatter.width - width - 4)
            sections.setdefault(getattr(command, "rich_help_panel", None) or "Commands", []).append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


def examples(*rows: tuple[str, str]) -> str:
    width = max(len(command) for command, _ in rows)
    return UNWRAPPED + "\n".join(["Examples:", *(f"  bezzel {command:{width}}  # {does}" for command, does in rows)])
