"""The command line: parse, call the library, print.

Commands import the library when they run, so that `--help` and each command pay only for what they use.
"""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from authoring.cli import aids, harvesting, making, models, options, publishing, report, scoring, suggesting
from authoring.cli.interrupts import quiet_ctrl_c
from authoring.cli.output import complain
from authoring.errors import AuthoringError, Problem, exit_code
from authoring.sandbox.platforms import require_posix
from authoring.version import __version__

app = typer.Typer(
    help="Mine, emit, verify and score Failure Map debugging cases.\n\n"
    "Start with: fm-author new autotile-mask && fm-author emit\n\n"
    "Or from existing code: fm-author harvest path/to/package && fm-author emit\n\n"
    "Exit codes: 0 done, 1 a check or a verdict failed, 2 bad input or usage, 3 --batch needs replies.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for commands in (harvesting, making, suggesting, aids, scoring, models, publishing, report):
    app.add_typer(commands.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"fm-author {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    root: options.Root = Path(),
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    # --root may come before the command as well as after it.
    context.default_map = {context.invoked_subcommand or "": {"root": root}}


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        # What could not be written would fail again at every later flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OSError(error.errno, error.strerror, "standard output") from None


def main() -> None:
    gc.set_threshold(50_000)  # collecting during imports is a tenth of a short command's time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        require_posix()
        with quiet_ctrl_c():
            try:
                app(prog_name="fm-author")
            finally:
                _flush_results()
    except AuthoringError as error:
        complain(error.problems)
        sys.exit(exit_code(error.problems))
    except BrokenPipeError:
        sys.exit(1)  # the reader has seen enough, as with `| head`
    except OSError as error:
        complain([Problem(error.strerror or str(error), os.fsdecode(error.filename or ""))])
        sys.exit(2)
