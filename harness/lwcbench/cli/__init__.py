"""The command line. Each command imports what it needs when it runs, so that --help is quick."""

import gc
import signal
import sys
from typing import Annotated

import typer

from lwcbench import __version__
from lwcbench.base.errors import UserError
from lwcbench.base.hosts import require_linux
from lwcbench.base.workspace import BUNDLED_DOCS
from lwcbench.cli import (
    compare,
    doctor,
    export,
    importing,
    listing,
    new,
    publish,
    rank,
    report,
    run,
    validate,
    vectors,
)

_RUNNING_TOOLS = {
    "run",
    "check",
    "bench",
    "synth",
    "leakage",
    "nightly",
    "validate",
    "vectors",
    "doctor",
}

app = typer.Typer(
    help="Check, measure and rank lightweight ciphers on x86, microcontrollers and FPGAs.",
    # \b keeps the paragraph from being wrapped, which would cut the path.
    epilog=f"\b\nThe manual begins with {BUNDLED_DOCS / 'how-to.md'}",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
run.register(app)
app.command("validate")(validate.validate)
app.command("rank")(rank.rank)
app.command("report")(report.report)
app.command("publish")(publish.publish)
app.command("compare")(compare.compare)
app.command("import", short_help="Store results of SUPERCOP, NIST or Vivado.")(
    importing.import_files
)
app.command("list")(listing.list_all)
app.command("new")(new.new)
app.command("export")(export.export)
app.add_typer(vectors.app, name="vectors")
app.command("doctor")(doctor.doctor)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"lwcbench {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Show the version and exit."),
    ] = False,
) -> None:
    """Those that come before a command."""
    # Results can be read wherever files can be locked.
    if context.invoked_subcommand in _RUNNING_TOOLS or sys.platform == "win32":
        require_linux()


def main() -> None:
    # A polite request to stop takes the same way out as Ctrl-C, which ends every child.
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    # A check makes tens of thousands of small tuples; the default collects far too eagerly.
    gc.set_threshold(100_000)
    try:
        app()
    except UserError as error:
        print(f"lwcbench: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"lwcbench: {place}{error.strerror or error}", file=sys.stderr)
        sys.exit(2)
