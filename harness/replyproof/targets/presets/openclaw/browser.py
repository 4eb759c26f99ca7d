"""A Chromium page inside the namespace, driven from outside through its pipes."""

import shlex
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from replyproof.errors import SetupError
from replyproof.targets.sandbox.namespace import Namespace

try:
    from playwright.sync_api import Error as PageError
    from playwright.sync_api import Page, sync_playwright
except ImportError:
    raise SetupError("the Control UI needs Playwright: pip install 'replyproof[browser]'") from None

__all__ = ["PageError", "open_page"]


@contextmanager
def open_page(namespace: Namespace, environment: Mapping[str, str]) -> Iterator[Page]:
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
        program = next(filter(None, (shutil.which(name, path=environment["PATH"]) for name in names)), None)
        if program is None:
            raise SetupError(
                "the Control UI needs Chromium: install your system's, or run: playwright install chromium"
            )
        launcher = Path(namespace.folder, "run/chromium")
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join(namespace.wrap([program]))} "$@"\n', encoding="utf-8")
        launcher.chmod(0o700)
        try:
            # Tall, so that no frame waits to be scrolled into view.
            context = playwright.chromium.launch_persistent_context(
                Path(namespace.folder, "browser"),
                executable_path=launcher,
                env=dict(environment),
                viewport={"width": 1200, "height": 2400},
                service_workers="block",
            )
        except PageError as error:
            raise SetupError(f"Chromium could not be started: {error.message}") from None
        try:
            yield context.pages[0]
        finally:
            with suppress(PageError):
                context.close()
