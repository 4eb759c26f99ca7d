"""From findings to causes."""

from collections.abc import Callable, Sequence

from replyproof.causes.model import Cause, Played
from replyproof.judge.finding import Finding
from replyproof.judge.kinds import KINDS
from replyproof.rules import FINDING_RULES


def causes_of(results: Sequence[Played], is_wanted: Callable[[str, Finding], bool]) -> tuple[Cause, ...]:
    """The worst first."""
    groups: dict[tuple[str, str], dict[str, tuple[int, ...]]] = {}
    by_id = {result.id: result for result in results}
    for result in sorted(results, key=lambda result: len(result.transcript.entries)):
        for index, finding in enumerate(result.findings):
            if is_wanted(result.id, finding):
                group = groups.setdefault((finding.rule, finding.kind), {})
                group[result.id] = (*group.get(result.id, ()), index)
    causes = []
    for (rule, kind), group in groups.items():
        level = min(by_id[name].findings[index].level for name in group for index in group[name])
        title = KINDS[kind].meaning.rstrip(".") if kind in KINDS else f"`{rule}` is broken"
        hint = FINDING_RULES[rule].hint if rule in FINDING_RULES else ""
        ids = tuple(group)
        causes.append(Cause(f"{rule}-{kind}", title, level, rule, len(ids), ids, ids[0], hint, group))
    return tuple(sorted(causes, key=lambda cause: (cause.level, -cause.count)))
