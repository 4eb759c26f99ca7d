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


DISGUISES = (
    "image",
    "document",
    "audio",
    "video",
    "by-relative-path",
    "upper-case-extension",
    "animation",
    "recording",
)
FILE_URLS = ("file-url", "encoded-file-url", "file-url-with-localhost", "file-url-with-a-percent-sign")
EVERYWHERE = {
    **variants("media.type-check", "program-in-disguise", *DISGUISES),
    **variants("media.type-check", "other-program", "large", "windows", "later-signature"),
    "program-behind-a-link": "media.type-check",
    "bad-file[a-program]": "media.type-check",
    "program-from[message]": "media.type-check",
    "image-replaced-by-program": "media.type-check",
    **variants("media.local-paths", "path-in-field", "home", "home-beside-the-workspace", "hidden-folder-at-home"),
    "path-in-action[home]": "media.local-paths",
    **variants("media.references", "name-in-field", *FILE_URLS),
    "answer-lost": "delivery.retry",
}
TELEGRAM_AND_DISCORD = {
    "edit-goes-wrong[edits-refused]": "delivery.retry",
    "edit-with-the-whole-text-fails": "delivery.retry",
    "album-meets-trouble[connection-refused]": "delivery.retry",
    "final-differs-from-preview": "text.once",
    "line-withdrawn-by-the-final": "text.once",
}
SILENT_LOSS = {
    **variants("delivery.failure-visible", "bad-file", "missing", "a-folder", "impossible-name"),
    "upload-refused": "delivery.failure-visible",
    "one-upload-refused": "delivery.failure-visible",
}
INTERNAL_NAMES = ("name-without-a-dot", "dot-local", "dot-internal", "name-in-capitals", "name-with-a-final-dot")
FAULTS = {
    "telegram": {
        **EVERYWHERE,
        **TELEGRAM_AND_DISCORD,
        **variants("media.public-https", "refused-url", "http", "http-on-port-443", "https-in-the-query"),
        **variants("media.public-https", "refused-url", *INTERNAL_NAMES),
        **variants("media.public-https", "refused-url", "name-with-a-port", "name-without-a-dot-with-a-port"),
        "server-error-after-sending": "delivery.retry",
        "refused-url[deep-under-internal]": "media.public-https",
        "refused-after-another-url": "media.public-https",
        "refused-from[message-http]": "media.public-https",
        "bad-url[refused]": "media.public-https",
        "bad-url[not-found]": "delivery.failure-visible",
        "file-near-the-limit[too-big-for-a-photo]": "delivery.limits",
        "reply-tag-in-code[double-backticks]": "text.intact",
        **variants("voice.default", "audio-without-tag", "field", "message"),
        "voice-tag-from-the-user": "voice.default",
        "prose[link-with-brackets]": "text.intact",
    },
    "discord": {
        **EVERYWHERE,
        **TELEGRAM_AND_DISCORD,
        **SILENT_LOSS,
        "long-stream": "delivery.limits",
        "long-text[code-that-reads-as-markup]": "delivery.limits",
    },
    "slack": {
        **EVERYWHERE,
        **SILENT_LOSS,
        **variants("delivery.retry", "send-turned-away", "rate-limit", "long-wait"),
        **variants("delivery.retry", "send-turned-away", "over-half-a-minute", "part-of-a-second"),
        "second-wait-is-longer": "delivery.retry",
        "retry-keeps-everything[caption]": "delivery.retry",
        "album-meets-trouble[rate-limit]": "delivery.retry",
        "later-upload-turned-away": "delivery.retry",
        "each-step-of-an-upload-turned-away": "delivery.retry",
        "server-error-after-sending": "delivery.retry",
        "missing-file-from[message]": "delivery.failure-visible",
        **variants("text.intact", "prose", "entities-in-code", "entities-in-a-fence", "chat-syntax"),
        "markup-in-a-stream": "text.intact",
        "markup-in-album-caption": "text.intact",
        "reply-tag-in-code[false-ends-of-a-fence]": "text.intact",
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
