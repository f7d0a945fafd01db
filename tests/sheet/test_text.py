"""Splitting a rule text into sentences, and the hints on them."""

import pytest

from tests.sheet.texts import DOUBLED, GERMAN, MARKDOWN, SENTENCES
from verify.sheet.hints import TWO_TERMS, USED_ONCE, hints_in
from verify.sheet.quoting import marked
from verify.sheet.text import MOST_CHARACTERS, MOST_SENTENCES, Sheet, read_sheet
from verify.support.errors import VerifyError


def rules(text):
    sheet = Sheet(text)
    return [(one.place, sheet.words(one.tokens)) for one in sheet.one_copy if one.number]


def test_markdown_gives_numbered_sentences_without_its_marks():
    places, texts = zip(*rules(MARKDOWN), strict=True)
    assert list(texts) == SENTENCES
    assert places[2:4] == ("Set-up, sentence 3", "A turn, sentence 1")


@pytest.mark.parametrize("text", [GERMAN, DOUBLED, f"{GERMAN}\n{GERMAN}"])
def test_a_converted_table_gives_one_copy_and_knows_german_full_stops(text):
    assert Sheet(text).language == "de"
    assert rules(text) == [
        ("Start, sentence 1", "Jeder erhält mind. 3 Fähr-Karten, d.h. eine pro Ufer."),
        ("Start, sentence 2", "Es zählen Werte bis 13."),
        ("Start, sentence 3", 'Karte 7 ist "frei".'),
        ("Ablauf, sentence 1", "Wer die 2. Fähre belädt, darf sofort ziehen."),
        ("Ablauf, sentence 2", "Die Fährkarten wandern nach links."),
        ("Ende, sentence 1", "nach der 9. Fahrt oder"),
        ("Ende, sentence 2", "wenn der Lotse fehlt."),
        ("Ende, sentence 3", "Gute Fahrt!"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Ferry\n\nTURN\nDraw a card.\nLay <name> & go\n",
        "Ferry\n=====\n\nTURN\n----\n* Draw a card.\n* Lay <name> & go\n",
        "<html><head><title>x</title><style>p {}</style></head><h1>Ferry</h1><h2>\n TURN\n</h2>"
        "<ol><li><p>Draw a <b>card</b>.</p><li>Lay &lt;name&gt; &amp; go</ol><!-- Cheat. -->",
    ],
)
def test_plain_text_and_html_give_the_same(text):
    assert rules(text) == [
        ("TURN, sentence 1", "Draw a card."),
        ("TURN, sentence 2", "Lay <name> & go"),
    ]


def test_a_rule_that_heads_a_list_is_kept_and_so_is_one_that_stands_twice():
    text = "Lay exactly two cards:\n\n- Draw a card.\n- Draw a card.\n"
    assert [one for _, one in rules(text)] == ["Lay exactly two cards:", *["Draw a card."] * 2]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "has no text"),
        ("a.txt", "Würfel".encode("cp1252"), "Save it as UTF-8"),
        ("a.txt", "Draw.".encode("utf-16"), "Save it as UTF-8"),
        ("a.txt", "Draw.".encode("utf-16-le"), "not plain UTF-8"),
        ("a.txt", b"{\\rtf1 Draw.}", "not plain UTF-8"),
        ("a.DOCX", b"PK", "plain text, Markdown or HTML"),
        pytest.param("a.txt", b"a" * (MOST_CHARACTERS + 1), "500,000 characters", id="long"),
        pytest.param("a.txt", b"Go. " * (MOST_SENTENCES + 1), "5,000 sentences", id="many"),
    ],
)
def test_a_file_that_is_no_rule_text_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(VerifyError, match=f"{name}.*{message}"):
        read_sheet(tmp_path / name)


def test_the_english_checklist():
    hints = hints_in(SENTENCES, "en")
    assert {(4, "may"), (4, "any"), (5, "at once")} <= {(it.sentence, it.words) for it in hints}
    assert [it.words for it in hints if it.ask == USED_ONCE] == ["lantern", "dice"]
    assert [it.words for it in hints if it.ask == TWO_TERMS] == ["deck, draw pile"]
    assert not [it for it in hints if it.sentence == 1]


def test_the_german_checklist():
    hints = hints_in([text for _, text in rules(GERMAN)], "de")
    assert {it.words for it in hints} == {"Fähr-Karten, Fährkarten", "darf", "sofort", "Lotse"}


@pytest.mark.parametrize(
    ("quotes", "words"),
    [
        (["the last … laid"], ["The last", "laid"]),
        (["last card", "card laid"], ["last card laid"]),
        (["owner's"], ["owner’s"]),
        (["last … lost", "car", ""], []),
    ],
)
def test_doubtful_words_are_marked_only_if_all_are_there(quotes, words):
    parts = marked(text := "The last card laid is its owner’s.", quotes)
    assert [one.text for one in parts if one.mark] == words
    assert "".join(one.text for one in parts) == text
