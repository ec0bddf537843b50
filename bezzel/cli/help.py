"""The layout of `--help`."""

from typing import Any

from typer.core import TyperGroup

UNWRAPPED = "\b\n"


class Sections(TyperGroup):
    """Lists commands under the headings of their panels, which plain help would leave out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Typer loads pydantic to validate even an absent flag, which would double the time of a command's `--help`.
        self.add_help_option = not (args and args[0] in self.commands)
        return super().parse_args(ctx, args)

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
