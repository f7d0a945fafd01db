"""Links, Back and Forward, the keyboard and the search, from an address with a `#part`."""

import re
import shutil

import pytest
from playwright.sync_api import expect

TIE = "#question-tie [data-game$='tie--unruled.json']"


@pytest.fixture
def address(reported):
    return (reported / "reports/race.html").as_uri()


@pytest.fixture
def at(page, address):
    """Loads the page anew, as a link from elsewhere does."""

    def load(part):
        page.goto("about:blank")
        page.goto(address + part)

    return load


def height_of(element):
    return element.evaluate("one => Math.round(one.getBoundingClientRect().top)")


def expect_filter(page, words, outlook, *names):
    expect(page.locator("[name=words]")).to_have_value(words)
    expect(page.locator("[name=outlook]")).to_have_value(outlook)
    shown = page.locator(".question:visible").evaluate_all("all => all.map(one => one.id)")
    assert sorted(shown) == [f"question-{name}" for name in names]


@pytest.mark.parametrize("part", ["#question-opening-six", "#clause-winner"])
def test_back_from_a_clause_returns_to_the_same_place_filter_and_focus(page, at, part):
    at(part)
    page.select_option("[name=outlook]", "stops the game")
    page.fill("[name=words]", "wins")
    page.click("#question-tie summary")
    link = page.locator("#question-tie blockquote a")
    link.focus()
    before = height_of(link)
    page.keyboard.press("Enter")
    expect(page.locator("#clause-winner")).to_be_focused()
    assert height_of(link) != before
    page.go_back()
    expect(link).to_be_focused()
    expect_filter(page, "wins", "stops the game", "tie")
    assert height_of(link) == before
    page.reload()
    expect_filter(page, "wins", "stops the game", "tie")
    assert height_of(link) == before


def test_the_filter_box_and_the_list_agree_at_each_entry_of_the_history(page, at):
    at("#questions")
    page.fill("[name=words]", "blank face count")
    page.click("#clauses a[href='#question-tie']")
    expect(page.locator("#question-tie summary")).to_be_in_viewport()
    page.fill("[name=words]", "wins a tie")
    page.get_by_role("link", name="All reports").click()
    expect(page.locator("h1")).to_have_text("Reports on the rules")
    page.go_back()
    expect_filter(page, "wins a tie", "", "tie")
    page.go_back()
    expect_filter(page, "blank face count", "", "blank")
    page.go_forward()
    expect_filter(page, "wins a tie", "", "tie")
    page.get_by_role("button", name="Show all").click()
    expect(page.locator(".question:visible")).to_have_count(6)


def test_back_closes_an_example_and_closing_it_leaves_no_entry_behind(page, at, address):
    at("#question-tie")
    viewer, button = page.locator("#viewer"), page.locator(TIE)
    button.focus()
    before = height_of(button)
    page.keyboard.press("Enter")
    page.keyboard.press("Home")
    page.wait_for_function("() => history.state.seen.step === 0")
    page.go_back()
    expect(viewer).to_be_hidden()
    expect(button).to_be_focused()
    assert height_of(button) == before
    page.go_forward()
    expect(page.locator("#viewer-step:visible")).to_contain_text("Step 0 of")
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{address}#question-tie")
    page.go_back()
    expect(page).to_have_url("about:blank")


def test_an_example_has_an_address_and_closes_onto_its_question(page, at, address):
    at("#example-tie--unruled")
    expect(page.locator("#viewer-title:visible")).to_contain_text("Who wins a tie?")
    page.get_by_role("button", name="Close").click()
    expect(page).to_have_url(f"{address}#question-tie")
    expect(page.locator("#question-tie summary")).to_be_focused()


def test_the_keyboard_keeps_its_place_in_the_viewer_and_the_key_follows_the_step(page, at):
    at("#example-tie--unruled")
    key, more = page.locator("#viewer-key"), page.get_by_text("More about this position").last
    expect(key).to_contain_text("differs between the readings")
    more.focus()
    for name in ("Enter", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(name)
    expect(page.locator("#viewer-step")).to_contain_text("Step 18 of 20")
    expect(more).to_be_focused()
    expect(page.locator("#viewer .status[open]")).to_have_count(2)
    expect(key).to_contain_text("changed in this step")


def test_each_question_has_a_link_to_copy_also_without_a_clipboard(page, at, address):
    at("#question-tie")
    expect(page.locator(".question .copy")).to_have_count(6)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    link = page.locator("#first .copy[href='#question-blank']")
    link.click()
    expect(link).to_have_text("Link copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"{address}#question-blank"
    expect(page).to_have_url(f"{address}#question-tie")
    page.evaluate("delete Navigator.prototype.clipboard; prompt = (_, link) => copied = link; 0")
    page.click("#question-tie .copy")
    assert page.evaluate("copied") == f"{address}#question-tie"


def test_a_page_that_was_moved_alone_shows_the_code_that_it_cites(page, reported, tmp_path):
    shutil.copy(reported / "reports/race.html", tmp_path / "moved.html")
    page.goto((tmp_path / "moved.html").as_uri() + "#question-tie")
    link = page.locator("#question-tie a:has(code)")
    number = int(link.inner_text().rpartition(":")[2])
    link.click()
    line = page.locator("#code .target")
    expect(line).to_be_in_viewport()
    source = (reported / "models/race.py").read_text(encoding="utf-8").split("\n")
    assert line.text_content() == source[number - 1] + "\n" and "class Tie" in source[number - 1]
    expect(page.locator("#code")).to_contain_text("The latest seat wins a tie.")
    expect(page.locator("#code")).to_contain_text("self.end(End.LAST_ROUND)")
    expect(page.locator("#code")).not_to_contain_text("def leads")
    dead = """all => all.map(one => one.getAttribute("href"))
        .filter(to => !document.getElementById(decodeURIComponent(to.slice(1))))"""
    assert page.locator("a").evaluate_all(dead) == ["index.html", "race.sheet.html"]


def test_the_search_finds_labels_and_takes_no_notice_of_typography(page, reported, tmp_path):
    text = (reported / "reports/race.html").read_text(encoding="utf-8")
    text = text.replace("How large is the bonus?", "A player\u2019s „große“ Prämie, 3\u20139?")
    (tmp_path / "page.html").write_text(text.replace("Who wins", "Who&#39;s won"), encoding="utf-8")
    page.goto((tmp_path / "page.html").as_uri() + "#questions")
    for words, *names in [
        ("player's", "bonus-size"),
        ('"GROSSE" pramie 3-9', "bonus-size"),
        ("who\u2019s", "tie"),
        ("stops the game", "blank", "streak", "tie"),
        ("never matters", "bonus-size", "counting"),
        ("opening-six", "opening-six"),
        ("nowhere",),
    ]:
        page.fill("[name=words]", words)
        expect_filter(page, words, "", *names)
    page.fill("[name=words]", "example, steps")
    expect(page.locator("#shown")).to_have_text(re.compile("Showing [1-6] .* in their examples"))


@pytest.mark.parametrize("part", ["#%", "#example-gone"])
def test_a_part_that_is_not_there_does_no_harm(page, at, part):
    at(part)
    page.click("nav a[href='#method']")
    expect(page.locator("#method")).to_be_in_viewport()
