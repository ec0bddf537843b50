"""The group that holds the commands: the layout of its `--help`, and its rule on repeated options."""

from typing import Any

from typer.core import TyperGroup

from bezzel.cli.exits import BadInput

UNWRAPPED = "\b\n"


class Sections(TyperGroup):
    """Lists commands under the headings of their panels, which plain help would leave out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Typer loads pydantic to validate even an absent flag, which would double the time of a command's `--help`.
        self.add_help_option = not (args and args[0] in self.commands)
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        resolved = super().resolve_command(ctx, args)
        if ctx.parent is None:
            _refuse_repeated_options(self, ctx, args)
        return resolved

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        width = max(map(len, self.commands))
        for name, command in self.commands.items():
            row = name.ljust(width), command.get_short_help_str(formatter.width - width - 4)
            sections.setdefault(getattr(command, "rich_help_panel", None) or "Commands", []).append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


def _refuse_repeated_options(command: Any, ctx: Any, args: list[str]) -> None:
    """Refuse a second value for an option that takes one, as the parser would keep the last without a word."""
    while args and args[0] in getattr(command, "commands", ()):
        command, args = command.commands[args[0]], args[1:]
    lenient = command.context_class(command, parent=ctx, resilient_parsing=True)  # other faults are reported later
    _, _, used = command.make_parser(lenient).parse_args(list(args))
    for option in dict.fromkeys(used):
        if used.count(option) == 1 or option.multiple or (option.is_flag and not option.secondary_opts):
            continue
        name = "/".join([option.opts[0], *option.secondary_opts])
        raise BadInput(f"{name} is given more than once, and takes one value. Keep one.")


def examples(*rows: tuple[str, str]) -> str:
    width = max(len(command) for command, _ in rows)
    return UNWRAPPED + "\n".join(["Examples:", *(f"  bezzel {command:{width}}  # {does}" for command, does in rows)])
