"""The page, in headless Chromium."""

from playwright.sync_api import expect

from tests.report.hostile import MARKUP, TEXTS


def test_the_viewer_steps_through_a_witness_under_both_readings(page):
    page.locator("#first [data-game$='tie--unruled.json']").click()
    step, sides = page.locator("#viewer-step"), page.locator("#viewer .side")
    expect(step).to_have_text("Step 20 of 20: the readings differ here")
    expect(sides.first).to_contain_text("share the win")
    expect(sides.last).to_contain_text("Here the game stops")
    page.get_by_label("First step").click()
    page.get_by_label("Next step").click()
    expect(step).to_have_text("Step 1 of 20: both alike")
    face = sides.first.locator(".table .card").inner_text()
    expect(sides.last.locator(".happens")).to_contain_text(f"Seat 0 rolls {face}.")
    page.keyboard.press("ArrowRight")
    expect(step).to_contain_text("Step 2 of")
    expect(sides.locator(".table .card:not(.gap)")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.locator("#viewer")).to_be_hidden()


def test_markup_stays_text_and_the_viewer_marks_what_differs(page):
    text = page.locator("main").text_content() + page.title()
    assert all(f"{one} {MARKUP}" in text for one in TEXTS)
    page.locator("#first [data-game$='opening-six--bonus.json']").click()
    other = page.locator("#viewer .side").last
    expect(other.locator(".happens b")).to_contain_text(MARKUP)
    expect(other.locator(".marked b")).to_have_text(["3", "3"])
    assert other.locator(".table .card").get_attribute("style") is None
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2


def test_filters_narrow_the_questions_and_a_link_undoes_them(page):
    shown = page.locator(".question:visible")
    expect(shown).to_have_count(6)
    page.select_option("[name=outlook]", "stops the game")
    expect(shown).to_have_count(3)
    page.fill("[name=words]", "BLANK counts")
    expect(shown).to_have_id("question-blank")
    page.click("#first a[href='#question-opening-six']")
    expect(page.locator(".figure:visible")).to_have_count(4)
    page.select_option("[name=players]", "3")
    page.select_option("[name=policy]", "sensible")
    expect(page.locator(".figure:visible")).to_contain_text(["3 players, sensible"])
    expect(page.locator(".meter:visible")).to_have_count(6)


def test_nothing_sticks_out_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("[data-game]").first.click()
    assert page.locator("#viewer").evaluate("one => one.scrollWidth") <= 360


def test_print_opens_every_question_and_closes_it_again(page):
    closed = "document.querySelectorAll('.question:not([open])').length"
    page.evaluate(f"addEventListener('beforeprint', () => window.closedInPrint = {closed})")
    page.pdf()
    assert (page.evaluate("window.closedInPrint"), page.evaluate(closed)) == (0, 6)


def test_the_index_leads_to_the_page(page, reported):
    page.goto((reported / "reports/index.html").as_uri())
    page.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text(f"Race {MARKUP}")
