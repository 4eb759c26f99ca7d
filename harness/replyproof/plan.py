"""What to run and how: the same options, whether they came from pytest or the command line."""

import re
import zlib
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import yaml
from msgspec import Struct

from replyproof.errors import InputError, unknown
from replyproof.rules import Level
from replyproof.scenario.loader import BUNDLED, Case, load_cases
from replyproof.targets.config import Project

QUICK_FILE = Path(__file__).with_name("quick.yaml")


class Options(Struct, frozen=True):
    level: Level = "should"
    shard: tuple[int, int] | None = None
    splits: bool = True
    update_snapshots: bool = False
    require_snapshots: bool = False
    allow_not_run: bool = False
    quick: bool = False
    baseline: str | None = None
    no_baseline: bool = False


def options_of(typed: Namespace, folder: Path) -> Options:
    """From the arguments that `flags` declares, as they were typed in `folder`."""
    if typed.replyproof_baseline and typed.replyproof_no_baseline:
        raise InputError("name a baseline or ask for none, not both")
    return Options(
        level=typed.replyproof_level,
        shard=_parse_shard(typed.replyproof_shard),
        splits=not typed.replyproof_no_splits,
        update_snapshots=getattr(typed, "update_snapshots", False),
        require_snapshots=typed.replyproof_require_snapshots,
        allow_not_run=typed.replyproof_allow_not_run,
        quick=typed.replyproof_quick,
        baseline=typed.replyproof_baseline and str(folder / typed.replyproof_baseline),
        no_baseline=typed.replyproof_no_baseline,
    )


def load_suite(project: Project, paths: Sequence[Path] = ()) -> list[Case]:
    """The files given, or else the bundled suite with the project's own scenarios."""
    own = [project.root / path for path in project.settings.scenarios]
    here = Path.cwd()
    return load_cases(
        paths or [BUNDLED, *(path.relative_to(here) if path.is_relative_to(here) else path for path in own)]
    )


def quick_part(cases: Iterable[Case]) -> list[Case]:
    """A project's own scenarios all stay."""
    chosen = set(yaml.safe_load(QUICK_FILE.read_bytes())["scenarios"])
    return [case for case in cases if case.id in chosen or not case.bundled]


def _parse_shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"a shard is written I/N, with I from 1 to N, as in 2/4; not {text!r}")
    return int(match[1]), int(match[2])


def in_shard(cases: Sequence[Case], shard: tuple[int, int] | None) -> list[Case]:
    """Dealt out in an order that depends on the ids alone, so that every machine agrees and the shards are even."""
    if shard is None:
        return list(cases)
    dealt = sorted((case.id for case in cases), key=lambda name: (zlib.crc32(name.encode()), name))
    mine = set(dealt[shard[0] - 1 :: shard[1]])
    return [case for case in cases if case.id in mine]


def keywords_of(case: Case) -> tuple[str, ...]:
    return (case.id, case.scenario.rule)


def select(cases: Sequence[Case], keyword: str | None = None, ids: Iterable[str] = ()) -> list[Case]:
    """`keyword` is an expression as for pytest's -k, on ids and rules."""
    known = {case.id for case in cases}
    wanted = set(ids)
    for name in sorted(wanted - known):
        raise InputError(unknown("scenario", name, sorted(known)))
    chosen = [case for case in cases if not wanted or case.id in wanted]
    if keyword:
        matches = _matcher(keyword, is_id=keyword in known)
        chosen = [case for case in chosen if matches("\n".join(keywords_of(case)).lower())]
        if not chosen:
            raise InputError(f"-k selects nothing: {unknown('scenario or rule', keyword, sorted(known)[:5000])}")
    return chosen


def _matcher(keyword: str, *, is_id: bool) -> Callable[[str], bool]:
    if is_id or not re.search(r"[\s()]", keyword):
        return lambda names: keyword.lower() in names
    from _pytest.mark.expression import Expression  # It has no public name, so pytest's version is bounded.

    try:
        expression = Expression.compile(keyword)
    except Exception as error:
        raise InputError(f"-k {keyword!r}: {error}") from None
    return lambda names: expression.evaluate(lambda word, /, **_: word.lower() in names)
