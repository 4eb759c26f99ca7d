"""The HTML report in Chromium, and its main path in Firefox."""

import shutil

import pytest
from msgspec.structs import replace

from replyproof.results.gate import compare
from replyproof.results.reports.page import as_html
from replyproof.results.run_causes import with_causes
from replyproof.rules import FINDING_RULES
from replyproof.world.transcript import Attachment, Entry, Message, Style, Transcript
from results.builders import HOSTILE, chat, finding, hostile_run, result, run, skipped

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
    page.on("request", lambda request: request.url.startswith((file.as_uri(), "about:")) or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)

    def visit(runs, comparison=None, fragment=""):
        file.write_text(as_html(list(map(with_causes, runs)), comparison), encoding="utf-8")
        page.goto("about:blank")
        page.goto(file.as_uri() + fragment)
        return page

    yield visit
    context.close()
    assert trouble == []


def listed(page):
    return page.locator(".names code").all_inner_texts()


def is_in_sight(page, selector):
    """Its middle is in the window, and nothing covers or clips it."""
    return page.locator(selector).first.evaluate("""node => {
        const box = node.getClientRects()[0];
        return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    }""")


def leaking(name="leak", text="Up. [[reply_to_"):
    entries = (*chat(text, streamed=True).entries, Entry(1, "chat", "edit", message=Message("#1", text="Up.")))
    found = finding("stream.no-fragments", entry=2, mark="leak", kind="directive-previewed", detail="[[reply_to_")
    return result(name, found, transcript=Transcript(entries))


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
    assert "| Hi." in page.inner_text(".diff pre .before >> nth=1")
    page.click('[data-chip="missing"]')
    assert listed(page) == ["gone"]


def test_hostile_text_stays_text(visit):
    def elements(text):
        seen = hostile_run(text)
        page = visit([seen, seen], compare(run(result(text)), seen), "#show=constructor&rule=<b>" * (text != "tame"))
        for summary in page.locator(".scenario:not([open]) > summary").element_handles():
            summary.click()
        page.wait_for_selector(".body >> nth=5")
        return page, page.evaluate(
            "[...document.querySelectorAll(':not(.diff span, #causes code)')].map(node => node.tagName)"
        )

    _, tame = elements("tame")
    page, hostile = elements(HOSTILE)
    assert hostile == tame
    assert page.evaluate("window.pwned") is None
    assert page.locator("body [src], body [href], iframe").count() == 0
    assert "<script>window.pwned=1</script>" in page.inner_text(".side.new .bubble.bot .text")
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


FIVE = [f"breaks-{number}" for number in range(5)]
MIXED = run(
    *(result(f"only-tests-it-{number}", "reply.current") for number in range(13)),
    *(result(name, "reply.current", "media.once", rule="text.intact", level="should") for name in FIVE),
    result("at-should", replace(finding("media.once"), level="should"), level="should"),
    *(result(f"fine-{number}") for number in range(150)),
)
FAILED_CELL = '[data-rule="media.once"][data-level="must"] td button'


def test_a_count_opens_the_scenarios_that_it_counts(visit):
    page = visit([MIXED])
    assert page.inner_text(FAILED_CELL).strip() == "5 failed"
    page.click(FAILED_CELL)
    assert listed(page) == FIVE
    assert set(page.locator(".labels code").all_inner_texts()) == {"media.once"}
    assert page.locator("#chips button").all_text_contents() == ["all168", "failed5", "unproven13", "passed150"]
    page.click('[data-rule="media.once"][data-level="must"] th button')
    assert listed(page)[:6] == [*FIVE, "only-tests-it-0"]
    page.click('[data-rule="media.once"][data-level="should"] td button')
    assert listed(page) == ["at-should"]
    assert page.locator("#rule option").all_inner_texts().count("media.once") == 1


def test_a_row_has_its_worst_level_and_levels_can_be_filtered(visit):
    page = visit([run(result("both", "text.once", "media.once", level="should"), result("mild", "text.once"))])
    assert page.locator(".labels .level").all_inner_texts() == ["MUST", "SHOULD"]
    page.select_option("#level", "must")
    page.click('[data-chip="failed"]')
    assert listed(page) == ["both"]


def test_a_row_of_the_gate_names_the_rule_that_changed(visit):
    old = run(result("better", "media.once", "text.once"), result("worse", "media.once"))
    new = run(result("better", "media.once"), result("worse", "media.once", "text.intact"))
    page = visit([new], compare(old, new))
    assert listed(page) == ["worse", "better"]
    assert page.locator(".labels code").all_inner_texts() == ["text.intact", "text.once"]
    page.select_option("#rule", "media.once")
    assert page.locator('[data-chip="fixed"], [data-chip="regressed"]').count() == 0


@pytest.mark.parametrize(("wrong", "right"), [("old", "new"), ("new", "old")])
def test_a_leak_that_came_or_went_shows_both_chats(visit, wrong, right):
    runs = {wrong: run(leaking(), target="leaky"), right: run(result("leak", text="Up."), target="clean")}
    page = visit([runs["new"]], compare(runs["old"], runs["new"]))
    assert page.text_content(f".side.{wrong} h3") == f"{wrong.upper()}leaky"
    assert page.inner_text(f".side.{wrong} .chat .is-at-fault") == "[[reply_to_"
    assert "later edited" in page.inner_text(f".side.{wrong} .chat")
    assert page.locator(f".side.{right} .bot .text").all_inner_texts() == ["Up."]


def test_a_leak_in_a_long_preview_is_not_cut_out(visit):
    page = visit([run(leaking(text="word " * 1000 + "needle " + "word " * 1000 + "[[reply_to_ " + "word " * 2000))])
    assert page.locator(".is-at-fault").all_inner_texts() == ["[[reply_to_"] * 2
    assert "needle" not in page.inner_text(".chat")
    page.click(".chat .gap button")
    assert "needle" in page.inner_text(".chat")


def test_a_wrong_message_is_never_folded_and_a_fold_opens(visit):
    texts = [f"Part {number}." + " Oops" * (number == 23) for number in range(46)]
    added = finding("text.intact", entry=47, kind="text-added", detail="Oops")
    page = visit([run(result("long", added, transcript=chat(*texts)))])
    assert page.locator(".bubble.marked .text").all_inner_texts() == ["Part 23. Oops"]
    for _ in range(2):
        page.click(".chat .gap button")
    assert page.locator(".bot .text").all_inner_texts() == texts


def test_a_diff_has_a_legend_and_the_wrong_output_is_red(visit):
    def is_red(text):
        colour = "node => getComputedStyle(node).backgroundColor.match(/[\\d.]+/g).map(Number)"
        red, green, *_ = page.locator(".diff pre span", has_text=text).evaluate(colour)
        return red > 2 * green

    page = visit([run(result("a", finding("text.intact", expected="Right.", actual="Wrong.")))])
    assert page.locator(".key span").all_inner_texts() == ["- expected", "+ actual"]
    assert (is_red("Wrong."), is_red("Right.")) == (True, False)
    bad, good = run(result("a", "text.intact", text="Wrong.")), run(result("a", text="Right."))
    for old, new in ((bad, good), (good, bad)):
        page = visit([new], compare(old, new))
        assert page.locator(".key span").all_inner_texts() == ["- OLD", "+ NEW"]
        assert (is_red("Wrong."), is_red("Right.")) == (True, False)


def test_back_undoes_one_step_and_stays_in_the_report(visit):
    page = visit([MIXED])
    page.click(FAILED_CELL)
    page.type("#search", "ks-3")
    assert listed(page) == ["breaks-3"]
    page.go_back()
    assert (listed(page), page.input_value("#search")) == (FIVE, "")
    page.go_back()
    assert page.inner_text("#count") == "169 of 169"
    page.go_forward()
    assert listed(page) == FIVE


def test_a_link_keeps_the_open_scenario_and_lands_on_it(visit):
    runs = [MIXED, replace(MIXED, target=replace(MIXED.target, name="second"))]
    page = visit(runs, fragment="#show=passed")
    assert is_in_sight(page, ".scenario summary")
    page.click("#more")
    page.click(".scenario:has-text('fine-20'):has-text('second') summary")
    page = visit(runs, fragment="#" + page.url.partition("#")[2])
    assert page.inner_text(".scenario[open] .names code") == "fine-20"
    assert page.inner_text(".scenario[open] .labels .tag") == "second"
    assert is_in_sight(page, ".scenario[open] summary")


def test_the_search_finds_the_chats_text_also_where_it_is_folded(visit):
    styled = Message("#1", text="A marmot sleeps", styles=(Style("bold", 2, 5),))
    bold = result("bold", transcript=Transcript((Entry(0, "chat", "send", message=styled),)))
    page = visit([run(*RUN.results, bold, result("long", text="word " * 1000 + "Needle " + "word " * 1000))])
    for words, name in {"how are sales": "rich", "note.ogg": "rich", "marmot": "bold", "needle": "long"}.items():
        page.fill("#search", words)
        assert listed(page) == [name]
    assert "Needle" in page.inner_text(".chat")
    page.fill("#search", "marmot")
    assert page.inner_text(".chat .is-bold") == "mar"


@pytest.mark.parametrize("width", [1024, 1280])
def test_seven_targets_fit_and_keep_their_headings(visit, width):
    results = [result(rule, rule, rule=rule, level=FINDING_RULES[rule].level) for rule in FINDING_RULES]
    page = visit([run(*results, skipped("not-run"), target=f"openclaw-control-ui-2026.9.{n}") for n in range(7)])
    page.set_viewport_size({"width": width, "height": 600})
    page.locator("[data-rule] >> nth=18").evaluate("row => row.scrollIntoView({block: 'center'})")
    assert is_in_sight(page, "tr.level th:last-child b")
    assert is_in_sight(page, "[data-rule] >> nth=18 >> td:last-child button")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_focus_follows_a_jump(visit):
    page = visit([MIXED, MIXED])
    page.press(FAILED_CELL + " >> nth=1", "Enter")
    assert page.inner_text(":focus .names code") == "breaks-0"
    assert is_in_sight(page, ":focus")
    page.click('[data-chip=""]')
    page.press("#more", "Enter")
    assert page.inner_text(":focus .names code") == listed(page)[100]


def test_causes_come_first_and_each_opens_its_scenarios(visit):
    seen = with_causes(run(*MIXED.results, leaking(), leaking("leak-2")))
    page = visit([seen])
    assert is_in_sight(page, "[data-cause]")
    assert page.locator("[data-cause] .level").all_text_contents() == [cause.level for cause in seen.causes]
    for place, cause in enumerate(seen.causes):
        page.click(f'[data-cause="{place}"]')
        assert listed(page) == list(cause.scenarios)
        assert page.inner_text(".scenario[open] .labels code") == cause.rule
        assert f"--cause {cause.name}" in page.inner_text("#cause")


def test_the_gates_page_has_the_causes_of_its_regressions_alone(visit):
    new = run(*MIXED.results, leaking())
    page = visit([new], compare(run(*MIXED.results, result("leak")), new))
    assert page.inner_text("#causes h2").startswith("What got worse")
    page.click("[data-cause]")
    assert (page.locator("[data-cause]").count(), listed(page)) == (1, ["leak"])


def test_unrelated_traffic_is_folded(visit):
    pings = [Entry(0, "web", "POST", url="https://telemetry.example.net/", status=404)] * 3
    page = visit([run(result("a", transcript=Transcript((*pings, *chat("Hi.").entries))))])
    assert "telemetry" not in page.inner_text(".events")
    page.click("text=3 unrelated to the scenario")
    assert page.inner_text(".events").count("telemetry") == 3


def test_places_and_timers_are_drawn(visit):
    answer = Entry(0, "chat", "send", message=Message("#1", text="Noon."))
    entries = (Entry(0, "user", "timer", text="Remind them.", chat="group", thread="thread"), answer)
    page = visit([run(result("a", transcript=Transcript(entries)))])
    assert page.locator(".where").all_inner_texts() == ["in the group's thread", "in the direct chat"]
    assert "timer" in page.inner_text(".bubble.user")
    assert "in the group's thread" in page.inner_text(".events")


@pytest.fixture
def firefox():
    webdriver = pytest.importorskip("selenium.webdriver", reason="this test needs selenium")
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("this test needs firefox and geckodriver on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    # Offline, Firefox makes none of its own requests.
    options.add_argument("-offline")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as window:
        yield window


def test_the_main_path_in_firefox(firefox, tmp_path):
    def texts(selector):
        return [node.text for node in firefox.find_elements("css selector", selector)]

    def click(selector):
        firefox.find_element("css selector", selector).click()

    new, file = with_causes(run(*MIXED.results, leaking())), tmp_path / "report.html"
    file.write_text(as_html([new], compare(run(*MIXED.results, result("leak", text="Up.")), new)), encoding="utf-8")
    firefox.get(file.as_uri())
    assert texts(".side h3 b") == ["OLD", "NEW"]
    assert texts(".side.new .chat .is-at-fault") == ["[[reply_to_"]
    click("[data-cause]")
    of_the_cause = texts(".names code")
    assert texts("#count") == [f"{texts('[data-cause] .count')[0].split()[0]} of 170"]
    click(FAILED_CELL)
    assert texts(".names code") == FIVE
    assert firefox.switch_to.active_element.text.startswith("breaks-0")
    click(".scenario:nth-child(3) summary")
    firefox.refresh()
    assert texts(".scenario[open] .names code") == ["breaks-2"]
    firefox.back()
    assert texts(".names code") == of_the_cause
