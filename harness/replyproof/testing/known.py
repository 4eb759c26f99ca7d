"""The baseline of a pytest session, which the workers and the controller each read."""

import pytest

from replyproof.results.baseline import Baseline
from replyproof.results.baseline_file import read_baseline
from replyproof.targets.config import Project


def baseline_of(config: pytest.Config, project: Project) -> Baseline | None:
    if config.option.replyproof_no_baseline:
        return None
    if given := config.option.replyproof_baseline:
        return read_baseline(config.invocation_params.dir / given)
    return read_baseline(project.baseline_file) if project.baseline_file.exists() else None
