"""The HTML report, in Chromium."""

import shutil

import pytest

from replyproof.results.gate import compare
from replyproof.results.reports.page import as_html
from replyproof.world.transcript import Attachment, Entry, Message, Transcript
from results.builders import HOSTILE, finding, hostile_run, result, run, skipped

CANVAS = {"type": "canvas", "preview": {"title": "Sales", "url": "https://example.com/frame"}}
FILES = (Attachment(source="chart.png", mime="image/png"), Attachment(source="note.ogg", mime="audio/ogg", voice=True))
RICH = Transcript(
    (
        Entry(0, "user", "message", text="How are sales?"),
        Entry(0, "agent", "final", text="[[reply_to_current]] Up."),
        Entry(1, "chat", "send", message=Message("#1", text="A preview")),
        Entry(1, "chat", "delete", removed="#1"),
        Entry(2, "chat", "send", message=Message("#2", 0, "Up.", "user-1", FILES, (CANVAS,))),
    )
)
RUN = run(
    result("fine", title="All is well"),
    result("rich", finding("text.once", "Said twice.", entry=4, mark="repeat"), transcript=RICH),
    skipped("not-applicable", name="unclaimed"),
)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="the page's tests need playwright")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("the page's tests need chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page offline. Afterwards it must have asked for nothing, and have logged no error."""
    context, file, trouble = browser.new_context(offline=True), tmp_path / "report.html", []
    page = context.new_page()
    page.on("request", lambda request: request.url.startswith(file.as_uri()) or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)

    def visit(runs, comparison=None, fragment=""):
        file.write_text(as_html(runs, comparison), encoding="utf-8")
        page.goto(file.as_uri() + fragment)
        return page

    yield visit
    context.close()
    assert trouble == []


def listed(page):
    return page.locator(".names code").all_inner_texts()


def test_a_failure_comes_first_drawn_as_the_chat_beside_the_events(visit):
    page = visit([RUN])
    assert page.inner_text(".word") == "Fails"
    assert page.inner_text('[data-rule="text.once"] td').strip() == "1 failed"
    assert listed(page) == ["rich", "fine", "unclaimed"]
    assert page.locator(".bubble .text").all_inner_texts() == ["How are sales?", "Up."]
    drawn = {".quote": "How are sales?", ".image": "chart.png", ".voice": "note.ogg", ".canvas": "example.com/frame"}
    for part, text in drawn.items():
        assert text in page.inner_text(f".bubble.marked {part}")
    assert "[[reply_to_current]] Up." in page.inner_text(".events")
    chat, events = page.locator(".chat").bounding_box(), page.locator(".events").bounding_box()
    assert chat["y"] == events["y"] and chat["x"] + chat["width"] < events["x"]


def test_filters_narrow_the_list_and_last_in_the_address(visit):
    page = visit([RUN])
    page.click('[data-chip="passed"]')
    assert listed(page) == ["fine"]
    page.fill("#search", "TWICE said")
    assert listed(page) == []
    page.click("#clear")
    page.click('[data-rule="text.once"] th button')
    assert listed(page) == ["rich"]
    page.reload()
    assert listed(page) == ["rich"]


def test_a_cell_of_the_matrix_leads_to_its_scenarios(visit):
    page = visit([RUN, run(result("other", "media.once"), target="second")])
    assert page.locator("tr.level b").all_inner_texts()[:2] == ["bot", "second"]
    page.click('[data-rule="media.once"] td.failed button')
    assert listed(page) == ["other"]


def test_the_gates_page_shows_what_changed(visit):
    page = visit([RUN], compare(run(result("fine"), result("rich"), result("gone")), RUN))
    assert page.inner_text("#gate h1") == "The gate fails"
    assert page.locator(".change").all_inner_texts() == ["regressed", "missing", "new"]
    assert "| Hi." in page.inner_text(".diff .removed >> nth=1")
    page.click('[data-chip="missing"]')
    assert listed(page) == ["gone"]


def test_hostile_text_stays_text(visit):
    def elements(text):
        seen = hostile_run(text)
        page = visit([seen, seen], compare(run(result(text)), seen), "#show=constructor&rule=<b>" * (text != "tame"))
        page.reload()
        for summary in page.locator(".scenario:not([open]) > summary").element_handles():
            summary.click()
        page.wait_for_selector(".body >> nth=5")
        return page, page.evaluate("[...document.querySelectorAll(':not(.diff *)')].map(node => node.tagName)")

    _, tame = elements("tame")
    page, hostile = elements(HOSTILE)
    assert hostile == tame
    assert page.evaluate("window.pwned") is None
    assert page.locator("body [src], body [href], iframe").count() == 0
    assert "<script>window.pwned=1</script>" in page.inner_text(".bubble.bot .text")
    assert "{{ 7*7 }} \\x1b[2J" in page.inner_text(".verdict .name")


def test_it_follows_the_theme_and_fits_a_phone(visit):
    page = visit([run(*RUN.results, result("x" * 200, "media.once", text="y" * 5000))], fragment="#search=rich")
    light = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) > 128"
    assert page.evaluate(light)
    page.emulate_media(color_scheme="dark")
    assert not page.evaluate(light)
    page.click("#theme")
    assert page.evaluate(light)
    page.set_viewport_size({"width": 360, "height": 700})
    overflowing = "[...document.querySelectorAll('html, .chat, .bubble')].some(n => n.scrollWidth > n.clientWidth)"
    assert not page.evaluate(overflowing)
    page.fill("#search", "xxx")
    assert not page.evaluate(overflowing)


def test_ten_thousand_results_are_drawn_a_page_at_a_time(visit):
    page = visit([run(*(result(f"case-{number}") for number in range(10_000)))])
    assert page.evaluate("document.querySelectorAll('*').length") < 2000
    page.click("#more")
    assert len(listed(page)) == 200
    page.fill("#search", "case-9999")
    assert listed(page) == ["case-9999"]
