"""Runs the GitHub Action's steps in a git repository. Only the installing is left out."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def git(*words):
    subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words], check=True)


@pytest.fixture
def commit(bot_repository):
    git("init", "--quiet")

    def commit(name=None):
        Path("replyproof.toml").unlink(missing_ok=True)
        if name:
            Path("replyproof.toml").write_text(f'[targets."{name}"]\nadapter = "bot:deliver"\n')
        git("add", "--all")
        git("commit", "--quiet", "--allow-empty", "--message=change")

    return commit


@pytest.fixture
def action(tmp_path_factory):
    temporary = tmp_path_factory.mktemp("runner")
    for name in ("python", "pip"):
        (temporary / name).symlink_to(shutil.which("true"))

    def run(**given):
        inputs = {name: spec.get("default") for name, spec in ACTION["inputs"].items()}
        # The action asks for snapshots, which these commits lack.
        inputs |= {"base": "", "options": "cases.yaml --snapshot-update --no-splits"}
        inputs |= {name.replace("_", "-"): value for name, value in given.items()}

        def value_of(expression):
            return next(filter(None, map(inputs.get, re.findall(r"inputs\.([\w-]+)", expression))), "")

        (step,) = (step for step in ACTION["runs"]["steps"] if "if" not in step)
        environment = {
            **os.environ,
            **{name: value_of(expression) for name, expression in step["env"].items()},
            "PATH": os.pathsep.join([str(temporary), str(Path(sys.executable).parent), os.environ["PATH"]]),
            "RUNNER_TEMP": str(temporary),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_OUTPUT": str(temporary / "output"),
            "GITHUB_STEP_SUMMARY": str(temporary / "summary"),
        }
        folder = value_of(step["working-directory"])
        done = subprocess.run(["bash", "-c", step["run"]], cwd=folder, env=environment, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr + (temporary / "summary").read_text()

    return run


def test_a_renamed_target_is_compared_or_else_fails(commit, action):
    commit("mybot")
    commit("renamed")
    status, printed = action(target="renamed")
    assert (status, "give 'base-target'" in printed) == (2, True), printed

    # The run itself passes: only the gate sees that a feature is no longer claimed.
    Path("replyproof.toml").write_text('[targets.renamed]\nadapter = "bot:deliver"\nfeatures = []\n')
    status, printed = action(target="renamed", base_target="mybot")
    assert (status, "no longer claimed" in printed) == (1, True), printed


def test_the_first_version_to_use_replyproof_is_judged_alone(commit, action):
    commit()
    commit("mybot")
    status, printed = action(target="mybot")
    assert (status, "nothing to compare with" in printed) == (0, True), printed


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on PATH")
def test_the_workflow_and_its_use_of_the_action_pass_actionlint(commit):
    workflow = (ROOT / "examples/github-actions/replyproof.yml").read_text().replace("OWNER/replyproof@COMMIT", "./")
    Path(".github/workflows").mkdir(parents=True)
    Path(".github/workflows/replyproof.yml").write_text(workflow)
    shutil.copy(ROOT / "action.yml", ".")
    done = subprocess.run(["actionlint"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
