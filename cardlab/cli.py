"""The `cardlab` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cardlab.report import notebooks


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="cardlab", description="The real odds of table games.")
    commands = parser.add_subparsers(dest="command", required=True)
    report = commands.add_parser("report", help="run notebooks and write them as HTML pages")
    names = f"a notebook's path, or one of {', '.join(notebooks.shipped())} (default: all of these)"
    report.add_argument("names", nargs="*", metavar="NAME", help=names)
    report.add_argument("--out", default="reports", metavar="DIR", help="default: %(default)s")
    lab = commands.add_parser("lab", help="copy the notebooks to a folder and open JupyterLab")
    lab.add_argument(
        "folder", nargs="?", default="cardlab-notebooks", metavar="DIR", help="default: %(default)s"
    )
    lab.add_argument("--port", type=int, help="default: the first free one from 8888")
    for name in ("--no-browser", "--allow-root"):
        lab.add_argument(
            name, dest="flags", action="append_const", const=name, help="as in Jupyter"
        )
    options = parser.parse_args(arguments)
    try:
        if options.command == "lab":
            port = [f"--port={options.port}"] * (options.port is not None)
            return _lab(Path(options.folder).expanduser(), [*port, *(options.flags or [])])
        return _report(options.names, Path(options.out).expanduser())
    except (ValueError, OSError) as error:
        print(f"cardlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        # Kernels end with their parent; nbclient's exit handlers would race its running threads.
        print("cardlab: stopped", file=sys.stderr, flush=True)
        os._exit(130)


def _report(names: Sequence[str], out: Path) -> int:
    from cardlab.report.site import report  # slow to import, and --help has no need of it

    if failures := report(names, out):
        print(*(f"cardlab: {failure}" for failure in failures), sep="\n\n", file=sys.stderr)
        return 1
    print(f"Open {out / 'index.html'}")
    return 0


def _lab(folder: Path, flags: list[str]) -> int:
    from jupyterlab.labapp import main as jupyterlab

    for path in notebooks.copy_to(folder):
        print(f"Kept your own {path}; remove it to get a fresh copy")
    jupyterlab([str(folder.resolve()), *flags])
    return 0
