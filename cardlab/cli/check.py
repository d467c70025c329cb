"""`cardlab check GAME FILE`: exit 0 for a pass, 1 a failure, 2 bad input, 3 cannot tell."""

import argparse
import json
import runpy
from contextlib import suppress
from typing import Any

from cardlab._input.labels import tidy

STATUS = {"passed": 0, "failed": 1, "cannot tell": 3}
_YES_OR_NO = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.replace("＝", "=").partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} needs an equals sign, as in jokers=2")
    return tidy(name), value.strip()


_SEVERAL = {"action": "append", "default": [], "type": _setting}
_ARGUMENTS: dict[str, dict[str, Any]] = {
    "game": {
        "metavar": "GAME",
        "help": "zhajinhua, niuniu, suoha, bao, baccarat, a baccarat preset or rule file, "
        "or a Python file that sets `game`",
    },
    "log": {"metavar": "FILE", "help": "the log, as CSV, TSV, text, .xlsx, .json or .jsonl"},
    "--rule": {"metavar": "NAME=VALUE", "help": "a house rule, such as jokers=2", **_SEVERAL},
    "--alpha": {"default": "0.01", "help": "the most chance of a false alarm (default: 0.01)"},
    "--page": {"metavar": "FILE", "help": "also write the verdict and its chart as an HTML page"},
    "--column": {
        "metavar": "ROLE=A,B",
        "help": "give columns a role, by heading or by number from 1, or none with ROLE=; the "
        "check lists the roles when it needs one",
        **_SEVERAL,
    },
    "--code": {"metavar": "WORD=MEANING", "help": "such as F=fold or 0=player", **_SEVERAL},
    "--shown": {
        "default": "auto",
        "help": "'folds' if the log has every deal and a missing hand was not shown, 'all' if it "
        "has every hand dealt, or 'showdown' if only showdowns were logged",
    },
    "--no-ties": {"action": "store_true", "help": "the baccarat log leaves ties out"},
    "--in-order": {"action": "store_true", "help": "the rows are in the order played"},
    "--sheet": {"help": "the name of a workbook's sheet"},
    "--encoding": {"help": "such as big5 (default: UTF-8, UTF-16 or GB18030)"},
    "--skip-bad": {"action": "store_true", "help": "list rows that cannot be read, and go on"},
}


def add_to(command: argparse.ArgumentParser) -> None:
    """Give a subcommand's parser, `command`, the arguments of `check`."""
    command.epilog = "Exit status: 0 passed, 1 failed, 2 bad input, 3 cannot tell."
    for name, settings in _ARGUMENTS.items():
        command.add_argument(name, **settings)
    command.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    """Check the log that the `options` name, print the verdict and return the exit status."""
    try:
        return _check(options)
    except (ValueError, OSError):
        raise
    except (Exception, SystemExit) as error:  # Python would exit with 1, which means a failed log
        raise ValueError(f"could not check the log: {error!r}") from error


def _check(options: argparse.Namespace) -> int:
    from cardlab import fairness

    columns = {role: list(filter(None, names.split(","))) for role, names in options.column}
    house_rules = {name.replace("-", "_"): _value(name, text) for name, text in options.rule}
    verdict = fairness.check(
        _game(options.game, house_rules),
        options.log,
        options.alpha,
        shown=options.shown,
        ties=not options.no_ties,
        columns=columns or None,
        codes=dict(options.code),
        sheet=options.sheet,
        encoding=options.encoding,
        skip_bad=options.skip_bad,
        in_order=options.in_order,
    )
    print(verdict, flush=True)
    if options.page:
        from cardlab.display.fairness import parts
        from cardlab.report.single import write_page

        print(f"\nWrote {write_page(options.page, 'Is it rigged? 有没有作弊', parts(verdict))}")
    return STATUS[verdict.outcome]


def _game(name: str, house_rules: dict[str, Any]) -> Any:
    from cardlab.games import named

    if not name.endswith(".py"):
        return named.game(name, **house_rules)
    game = runpy.run_path(name).get("game")
    if game is None or (house_rules and not callable(game)):
        raise ValueError(f"{name} must set `game` to a Showdown, or a function of any house rules")
    return game(**house_rules) if callable(game) else game


def _value(name: str, text: str) -> Any:
    """A house rule's value: a yes or no, a number or other JSON, or else text."""
    if name == "wild":  # these are cards, though "2" reads as a number
        return text
    with suppress(ValueError):
        return json.loads(tidy(text))
    return _YES_OR_NO.get(tidy(text), text)
