"""`lwcbench new`: a skeleton to start from."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lwcbench.base.errors import UserError
from lwcbench.cli.options import JsonOption, WorkspaceOption, open_workspace


def new(
    identifier: Annotated[
        str, typer.Argument(metavar="ID", help="Such as crypto_aead/mycipher/ref.")
    ],
    core: Annotated[bool, typer.Option("--core", help="A Verilog core, instead of C.")] = False,
    wrap: Annotated[
        Path | None,
        typer.Option(
            "--wrap", metavar="DIR", help="Call the library or core in DIR, where it lies."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Default: the workspace's implementations/."),
    ] = None,
    workspace_root: WorkspaceOption = Path(),
    as_json: JsonOption = False,
) -> None:
    """Lay out a new cipher, implementation or core."""
    from lwcbench.cli import terminal
    from lwcbench.run.adapting import home_of
    from lwcbench.run.scaffold import lay_out, next_steps, reaches

    root = out or open_workspace(workspace_root).implementations
    if wrap and not (wrap.exists() if core else wrap.is_dir()):
        wanted = "a core's folder or its file" if core else "a library's folder"
        raise UserError(f"--wrap takes {wanted}, and {wrap} is none")
    if wrap and not reaches(root, wrap, is_core=core):
        if out:
            raise UserError(
                f"a folder in {out} cannot take files from {wrap}; give --out a folder "
                "that holds the library, or one in its git checkout"
            )
        root = home_of(wrap)
    skeleton = lay_out(identifier, root, is_core=core, library=wrap)
    terminal.print_written(skeleton.folder, as_json=as_json)
    for line in next_steps(skeleton):
        print(terminal.printable(line), file=sys.stderr if as_json else sys.stdout)
