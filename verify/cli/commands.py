"""The `verify` command: finding a subcommand, and turning errors into messages."""

import ast
import importlib
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import click

from verify.api.errors import explaining_errors
from verify.api.page import complain
from verify.api.result import Status
from verify.cli.output import print_json
from verify.support.errors import BreakdownError, VerifyError, look_up
from verify.support.files import SCRATCH, is_scratch_read_only

_NAMES = """new show check holes report compare simulate sweep balance diff explore find odds solve
play replay conform mutate"""
COMMANDS = {name: f"verify.cli.{name}" for name in _NAMES.split()}
"""The module of each."""
_SAVE_TRACES = set(COMMANDS) - {"new", "show", "report", "odds", "solve", "replay", "mutate"}


class _Commands(click.Group):
    """Imports only the command that is called, since solvers and compilers load slowly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        look_up("command", cmd_name, COMMANDS)
        command: click.Command = importlib.import_module(COMMANDS[cmd_name]).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(name)) for name in COMMANDS])


def _summary(name: str) -> str:
    """Read from its file, since to import all commands takes over a second."""
    tree = ast.parse(Path(__file__).with_name(f"{name}.py").read_bytes())
    [command] = (it for it in tree.body if isinstance(it, ast.FunctionDef) and it.name == "command")
    return (ast.get_docstring(command) or "").partition("\n")[0]


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="WORKSPACE",
    help="The folder with models/ and properties/. Its code gets run. "
    "By default the nearest from the current folder upward, else the bundled games.",
)
@click.version_option(package_name="rules-verify")
@click.pass_context
def verify(context: click.Context, folder: Path | None) -> None:
    """Check board-game rules the way model checkers check protocols.

    Exit status: 0 all is well; 1 a violation, a stale report, an illegal trace or `impossible`;
    2 a wrong call, model or file; 3 undecided.
    """
    context.obj = folder
    if context.invoked_subcommand in _SAVE_TRACES and is_scratch_read_only("traces"):
        complain(f"{SCRATCH}/ cannot be written here, so traces go to a temporary folder.")


def dispatch(arguments: Sequence[str]) -> int:
    """Run a command line, and give its exit status."""
    try:
        with explaining_errors():
            return int(verify.main(list(arguments), "verify", standalone_mode=False) or Status.OK)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return Status.WRONG_CALL
    except click.UsageError as error:
        message, status = _explained(error), Status.WRONG_CALL
    except VerifyError as error:
        message = str(error)
        status = Status.FAILED if isinstance(error, BreakdownError) else Status.WRONG_CALL
    except click.Abort as error:
        raise KeyboardInterrupt from error
    own = list(takewhile("--".__ne__, arguments))  # The rest is another program's.
    if {"check", "conform"} & set(own):
        from verify.cli.result_files import discard_named

        discard_named(own)  # The call may have failed before it got to the command.
    if "--json" in own:
        print_json({"error": message})
    complain(f"Error: {message}")
    return status


def _explained(error: click.UsageError) -> str:
    if not error.ctx:
        return error.format_message()
    message = error.format_message()
    if isinstance(error, click.NoSuchOption) and (
        error.option_name == "-C" or not error.ctx.parent
    ):
        message += "\nThe order is: verify [-C WORKSPACE] COMMAND [OPTIONS]"
    return f"{message}\nSee `{error.ctx.command_path} --help`."
