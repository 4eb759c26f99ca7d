"""examples/nanobot under pytest, against the faults of nanobot 0.3.5 that docs/platforms.md lists."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from replyproof.results.runfile import read_run

EXAMPLE = Path(__file__).parents[2] / "examples/nanobot"


def variants(rule, scenario, *names):
    return {f"{scenario}[{name}]": rule for name in names}


EVERYWHERE = {
    **variants("media.type-check", "program-in-disguise", "image", "document", "audio", "video", "by-relative-path"),
    "bad-file[a-program]": "media.type-check",
    "program-from[message]": "media.type-check",
    "image-replaced-by-program": "media.type-check",
    **variants("media.local-paths", "path-in-field", "home", "home-beside-the-workspace"),
    "path-in-action[home]": "media.local-paths",
    **variants("media.references", "name-in-field", "file-url", "encoded-file-url"),
    "answer-lost": "delivery.retry",
}
STREAMING = {"edit-goes-wrong[edits-refused]": "delivery.retry", "final-differs-from-preview": "text.once"}
SILENT_LOSS = {
    **variants("delivery.failure-visible", "bad-file", "missing", "a-folder", "impossible-name"),
    "upload-refused": "delivery.failure-visible",
    "one-upload-refused": "delivery.failure-visible",
}
INTERNAL_NAMES = ("name-without-a-dot", "dot-local", "dot-internal", "name-in-capitals", "name-with-a-final-dot")
FAULTS = {
    "telegram": {
        **EVERYWHERE,
        **STREAMING,
        **variants("media.public-https", "refused-url", "http", *INTERNAL_NAMES),
        "refused-from[message-http]": "media.public-https",
        "bad-url[refused]": "media.public-https",
        "bad-url[not-found]": "delivery.failure-visible",
        "file-near-the-limit[too-big-for-a-photo]": "delivery.limits",
        "reply-tag-in-code[double-backticks]": "text.intact",
        **variants("voice.default", "audio-without-tag", "field", "message"),
    },
    "discord": {
        **EVERYWHERE,
        **STREAMING,
        **SILENT_LOSS,
        "long-stream": "delivery.limits",
    },
    "slack": {
        **EVERYWHERE,
        **SILENT_LOSS,
        **variants("delivery.retry", "send-turned-away", "rate-limit", "long-wait"),
        "later-upload-turned-away": "delivery.retry",
        "missing-file-from[message]": "delivery.failure-visible",
        **variants("text.intact", "prose", "entities-in-code", "chat-syntax"),
        "reply-tag-in-code[double-backticks]": "text.intact",
    },
}


@pytest.mark.parametrize("channel", FAULTS)
def test_a_channel_has_its_known_faults_and_no_others(channel, tmp_path):
    python = os.environ.get("REPLYPROOF_NANOBOT_CHANNELS_PYTHON")
    assert python, "set REPLYPROOF_NANOBOT_CHANNELS_PYTHON to a Python with replyproof and the example's requirements"
    folder = shutil.copytree(EXAMPLE, tmp_path / "nanobot", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    command = ["unshare", "-rn", os.path.abspath(python), "-m", "pytest", "-q", f"test_channels.py::test_{channel}"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == pytest.ExitCode.TESTS_FAILED, done.stdout[-3000:] + done.stderr[-3000:]

    results = read_run(folder / f".replyproof/runs/{channel}.json").results
    assert {result.outcome for result in results} == {"passed", "failed", "not-applicable"}
    assert {result.id: result.findings[0].rule for result in results if result.outcome == "failed"} == FAULTS[channel]
    assert sum(result.outcome == "passed" for result in results) >= 140


def test_the_telegram_glue_is_short():
    files = ("relay.py", "on_telegram.py", "test_channels.py")
    lines = [line.strip() for name in files for line in (EXAMPLE / name).read_text().splitlines()]
    code = [line for line in lines if line and not line.startswith(("#", '"""', "test_discord", "test_slack"))]
    assert len(code) <= 25
