"""The `cardlab` command. Each subcommand imports its own slow libraries, so --help is quick."""

import argparse
import asyncio
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cardlab.cli import check
from cardlab.files import NOTEBOOKS
from cardlab.report import copies, notebooks

COPIES = "cardlab-notebooks"


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # for a terminal that has no ♠ or 金花
    parser = argparse.ArgumentParser(prog="cardlab", description="The real odds of table games.")
    commands = parser.add_subparsers(dest="command", required=True)
    _add_report(commands.add_parser("report", help="run notebooks and write them as HTML pages"))
    _add_lab(commands.add_parser("lab", help="copy the notebooks to a folder and open JupyterLab"))
    check.add_to(commands.add_parser("check", help="test a log of deals against the odds"))
    options = parser.parse_args(arguments)
    try:
        return int(options.run(options))
    except (ValueError, OSError) as error:
        _complain(error)
        return 2
    except KeyboardInterrupt:
        # Kernels end with their parent; nbclient's exit handlers would race its running threads.
        _complain("stopped")
        os._exit(130)


def _complain(message: object) -> None:
    print(f"cardlab: {message}", file=sys.stderr, flush=True)


def _add_report(command: argparse.ArgumentParser) -> None:
    names = f"a notebook's path, or one of {', '.join(notebooks.shipped())} (default: all of these)"
    command.add_argument("names", nargs="*", metavar="NAME", help=names)
    command.add_argument("--out", default="reports", metavar="DIR", help="default: %(default)s")
    command.add_argument("--stored", action="store_true", help="show saved outputs; run nothing")
    command.set_defaults(run=_report)


def _report(options: argparse.Namespace) -> int:
    from cardlab.report.site import report

    if sys.platform == "win32":  # pyzmq needs add_reader, which Windows's default loop lacks
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    out = Path(options.out).expanduser()
    made = report(options.names, out, options.stored)
    for notebook, page in made.pages.items():
        print(f"Wrote {page} from {notebook.name}")
    for message in [*made.warnings, *made.failures]:
        _complain(message)
    if made.pages:
        print(f"Open {out / 'index.html'}")
    return 1 if made.failures else 0


def _add_lab(command: argparse.ArgumentParser) -> None:
    folder = "default: %(default)s"
    command.add_argument("folder", nargs="?", default=COPIES, metavar="DIR", help=folder)
    command.add_argument("--port", type=int, help="default: the first free one from 8888")
    for flag in ("--no-browser", "--allow-root"):
        command.add_argument(
            flag, dest="flags", action="append_const", const=flag, default=[], help="as in Jupyter"
        )
    command.set_defaults(run=_lab)


def _lab(options: argparse.Namespace) -> int:
    from jupyterlab.labapp import main as jupyterlab

    folder = Path(options.folder).expanduser()
    if folder.resolve() == NOTEBOOKS.resolve():
        print(f"{folder} holds the tested originals, so copies of them open in {COPIES}")
        folder = folder.resolve().with_name(COPIES)
    for path in copies.copy_to(folder):
        print(f"Kept your own {path}; remove it to get a fresh copy")
    flags = ["--ServerApp.kernel_spec_manager_class=cardlab.report.kernel.Kernels", *options.flags]
    if options.port is not None:
        flags.append(f"--port={options.port}")
    jupyterlab([str(folder.resolve()), *flags])
    return 0
