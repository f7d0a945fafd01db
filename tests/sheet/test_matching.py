"""No new layout is a change of the sheet, and every changed word is."""

import re
import textwrap
import unicodedata

import pytest

from tests.sheet.texts import DOUBLED, GERMAN, MARKDOWN, SENTENCES, model_of
from verify.sheet.matching import Match
from verify.sheet.mending import Insertion, mended
from verify.sheet.review import review
from verify.sheet.text import Sheet, read_sheet
from verify.sheet.tokens import fingerprint, tokens_of
from verify.support.errors import ModelError

SAVED = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "macos": lambda text: unicodedata.normalize("NFD", text),
    "web": lambda text: text.replace(" die ", "\xa0die\xa0").replace("player", "play\xader"),
    "word": lambda text: text.replace(" - ", " – ").replace('"frei"', "„frei“").replace("ffl", "ﬄ"),
    "spaces": lambda text: text.replace("\n", "  \n") + "\n \n",
    "bullets": lambda text: text.replace("   - ", "* ").replace("1. Draw", "7) Draw"),
    "one line": lambda text: " ".join(text.split()),
    "a word a line": lambda text: "\n".join(text.split()),
}


@pytest.fixture(scope="module")
def ferry():
    return model_of(MARKDOWN)


@pytest.fixture(scope="module")
def german():
    return model_of(GERMAN)


def changes(model, text):
    found = review(Match(model, Sheet(text))).changes
    return [(one.edit, *one.clauses, *([one.now.text] if one.now else [])) for one in found]


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_as_people_save_it_is_the_same(ferry, german, tmp_path, way):
    for model, text in ((ferry, MARKDOWN), (german, GERMAN), (german, DOUBLED)):
        (tmp_path / "rules.txt").write_bytes(SAVED[way](text).encode())
        assert Match(model, read_sheet(tmp_path / "rules.txt")).changes == []


def test_no_width_of_lines_is_a_change(ferry, german):
    for model, text in ((ferry, MARKDOWN), (german, GERMAN), (german, DOUBLED)):
        for width in range(14, 100):
            wrapped = (
                textwrap.fill(one, width, break_long_words=False) for one in text.split("\n\n")
            )
            assert changes(model, "\n\n".join(wrapped)) == [], width


def test_each_changed_or_dropped_word_is_found_in_its_clause(ferry):
    text = "\n\n".join(
        ["Ferry", "Set-up", *SENTENCES[:3], "A turn", *SENTENCES[3:8], "End", *SENTENCES[8:]]
    )
    assert changes(ferry, text) == []
    for clause in ferry.clauses.values():
        for word in re.finditer(r"\w+|[+≥<,]", clause.text):
            for other in ("Other", ""):
                edited = clause.text[: word.start()] + other + clause.text[word.end() :]
                found = changes(ferry, text.replace(clause.text, edited))
                assert ("changed", clause.id) in [one[:2] for one in found], edited


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("scores -2", "scores 2", [("changed", "a-turn-4", "A load of <5 scores 2.")]),
        ("any card", "anycard", [("changed", "a-turn-2", SENTENCES[4].replace("y c", "yc"))]),
        ("Most coins", "Not Most coins", [("changed", "end-2", "Not Most coins win.")]),
        ("Most coins win.", "", [("removed", "end-2")]),
        ("Most", "Count. Most", [("added", "Count.")]),
        ("Most", "Deal 3 to each player. Most", [("added", "Deal 3 to each player.")]),
        ("## End", "## Finish", [("changed", "Finish")]),
        (
            "Most coins win.",
            "Ties are shared. Fewest coins win.",
            [("added", "Ties are shared."), ("changed", "end-2", "Fewest coins win.")],
        ),
    ],
)
def test_an_edit_is_told_as_what_it_is(ferry, old, new, found):
    assert changes(ferry, MARKDOWN.replace(old, new)) == found


def test_a_sentence_in_another_place_has_moved(ferry):
    moved = MARKDOWN.replace(SENTENCES[2], "") + SENTENCES[2]
    assert changes(ferry, moved) == [("moved", "set-up-3", SENTENCES[2])]


@pytest.mark.parametrize("copies", [(0,), (1,), (0, 1)])
@pytest.mark.parametrize(("word", "clause"), [("links", "ablauf-2"), ("9. Fahrt", "ende-1")])
def test_a_change_in_either_copy_of_a_doubled_sheet_is_one_change(german, copies, word, clause):
    parts = DOUBLED.split(word)
    words = ["oben" if at in copies else word for at in range(2)]
    text = parts[0] + words[0] + parts[1] + words[1] + parts[2]
    assert changes(german, text) == [
        ("changed", clause, german.clauses[clause].text.replace(word, "oben"))
    ]


def test_a_fingerprint_stands_for_words_that_the_model_does_not_hold():
    # Models store these, so they must never change.
    assert fingerprint(tokens_of("Most coins win.")) == "4:b389aec051"
    model = model_of(MARKDOWN, "Rule.END_2,", '("4:b389aec051", Rule.END_2, Rule.END_1),')
    match = Match(model, Sheet(MARKDOWN))
    assert match.originals[model.clauses["end-1"]] == " ".join(SENTENCES[-2:])
    [change] = review(Match(model, Sheet(MARKDOWN.replace("Most", "Few")))).changes
    assert (change.was, change.clauses) == ("4:b389aec051", ("end-2", "end-1"))


def test_a_sentence_that_is_no_rule_is_listed_and_a_clause_that_is_not_there_fails():
    model = model_of(MARKDOWN, "Most coins", "Few coins", "Rule.END_2,", '"Most coins win.",')
    found = review(Match(model, Sheet(MARKDOWN)))
    assert [one.text for one in found.uncovered] == ["Most coins win."]
    assert [(one.edit, one.clauses) for one in found.changes] == [("removed", ("end-2",))]


def test_without_a_rule_text_the_clauses_count_and_one_is_offered():
    model = model_of(MARKDOWN, "rule_text =", "unused =")
    assert review(Match(model, Sheet(MARKDOWN))).ok
    other = MARKDOWN.replace("Most", "Few")
    listing = review(Match(model, Sheet(other))).rule_text
    pasted = re.sub(r'(".*"),  # End, sentence 2', r"(\1, Rule.END_2),", listing)
    model = model_of(MARKDOWN, "rule_text =", f"{pasted}\n    unused =")
    assert changes(model, other) == []


@pytest.mark.parametrize("entry", ["7,", "(Rule.END_2, 'x'),", "End.DONE,", "(),"])
def test_a_wrong_entry_is_named(entry):
    with pytest.raises(ModelError, match="entry 14 of `rule_text`"):
        model_of(MARKDOWN, "Rule.END_2,", entry)


@pytest.mark.parametrize("text", [GERMAN, DOUBLED])
def test_the_mended_sheet_has_one_copy_with_the_wordings_in_place(german, text):
    clauses = german.clauses
    wordings = [
        Insertion(clauses["start-2"], "Neu.", False),
        Insertion(clauses["ablauf-2"], "Statt.", True),
    ]
    blocks = mended(german, Match(german, Sheet(text)), wordings)
    assert [(one.kind, one.number) for one in blocks] == [
        *(("heading", ""), ("paragraph", ""), ("heading", ""), ("item", ""), ("item", "")),
        *(("heading", ""), ("item", "a)"), ("item", "b)"), ("paragraph", "")),
    ]
    assert [one.text[-7:] for one in blocks[1].parts] == ["bis 13.", "Neu.", '"frei".']
    assert [one.mark for one in blocks[4].parts] == ["struck", "added"]
