"""Runs cases against an adapter given in code."""

from functools import cache
from pathlib import Path

from replyproof.plan import Options
from replyproof.runner import Runner
from replyproof.scenario.loader import load_cases
from replyproof.targets.config import Target, TargetSettings
from replyproof.world.platforms import find_platform

bundled = cache(load_cases)


def target_of(function, platform="generic", without=(), also=(), **settings):
    features = sorted((find_platform(platform).features | set(also)) - set(without))
    return Target("test", TargetSettings(platform=platform, features=features, **settings), Path.cwd(), function)


def with_every_feature(function, platform="generic", without=(), **settings):
    also = {"message-tool-only", *{"control-ui": ["commentary"], "telegram": ["accounts"]}.get(platform, ())}
    return target_of(function, platform, without, also, **settings)


def judged(target, cases=None, splits=False):
    """The results of the cases that apply to the target."""
    with Runner(target, Options(splits=splits)) as runner:
        results = [result for result in runner.run(cases or bundled()) if result.outcome != "not-applicable"]
    assert results
    assert [(result.id, result.reason) for result in results if result.outcome not in ("passed", "failed")] == []
    return results


def complaints(results):
    return [f"{result.id}: {found.rule}: {found.message}" for result in results for found in result.findings]


def rules_in(results):
    return {found.rule for result in results for found in result.findings}
