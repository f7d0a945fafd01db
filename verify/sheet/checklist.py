"""Words that often hide a question, in English and German."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Checklist:
    words: dict[str, str]
    """A pattern, by what to ask of a sentence that has it."""
    synonyms: tuple[str, ...]
    """Each lists terms that often mean one thing, between bars."""
    term: str
    """A pattern for a noun that is used as if the reader knew it."""
    endings: str
    everyday: str
    """Nouns that need no introduction, between spaces."""


OPTIONAL = "Is it optional? If so, may a player do only part of it?"
AT_ONCE = "Does it cut short what is under way?"
ANY = "Who chooses, and is none allowed?"
EACH = "For each what?"
LAST = "In which order, and what if there is none or only one?"
LIKEWISE = "Which rules carry over?"
VAGUE = "When exactly does it apply?"
ANOTHER = "Other than what, and what if there is no other?"

_NO_NOUN = (
    "a an and are as at be by can do does for from goes has have if in into is it may must of on or"
    " that the then to was when which who will with"
).replace(" ", "|")

CHECKLISTS = {
    "en": Checklist(
        {
            OPTIONAL: r"may(?! not)|can|up to|optional(?:ly)?",
            AT_ONCE: r"at once|immediately|as soon as|instantly|straight away|right away",
            ANY: r"any|as many|as often|and/or",
            EACH: r"apiece|respectively",
            LAST: r"last|next|highest|lowest|most|fewest",
            LIKEWISE: r"likewise|in the same way|and so on|etc|as usual|as before",
            VAGUE: r"if (?:necessary|possible|needed|any)|usually|normally|should",
            ANOTHER: r"another|a different",
        },
        (
            "deck|draw pile|stock|draw deck",
            "discard pile|waste pile|trash",
            "round|phase",
            "opponent|rival|enemy",
            "pawn|marker|meeple",
            "token|counter|chip",
            "coin|money|cash",
            "start player|starting player|first player",
            "track|score bar|scoreboard",
            "bid|offer",
            "tile|piece",
        ),
        rf"\b[Tt]he (?:(?:[a-z]+est|first|last|next|other|same|top|new) )?"
        rf"(?!(?:{_NO_NOUN}|[a-z]+est|first|last|next|other|same|top|new)\b)([A-Za-z]{{3,}})\b"
        rf"(?= (?:{_NO_NOUN})\b|[.,;:!?]|$)",
        r"(?:e?s|ed|ing|er)$",
        "beginning bottom box card centre center end game hand left middle number order other"
        " player point rest right rule side start sum table tie time total turn value winner",
    ),
    "de": Checklist(
        {
            OPTIONAL: r"darfs?t?|dürfen|dürft|kann(?:st)?|können|könnt|bis zu|wahlweise",
            AT_ONCE: r"sofort|sobald|unmittelbar|umgehend",
            ANY: r"beliebig\w*|irgendein\w*|und/oder",
            EACH: r"je(?= \d)|jeweils",
            LAST: r"(?:letzt|nächst|höchst|niedrigst|meist)e[mnrs]?|zuletzt",
            LIKEWISE: r"ebenso|genauso|entsprechend|analog|usw|etc|wie üblich",
            VAGUE: r"ggf|gegebenenfalls|evtl|eventuell|möglichst|normalerweise|sollte|müsste",
            ANOTHER: r"eine?[mnrs]? andere[mnrs]?",
        },
        (
            "Nachziehstapel|Zugstapel|Talon|Kartenstapel",
            "Ablage|Ablagestapel|Abwurfstapel",
            "Durchgang|Phase",
            "Gegner|Gegenspieler|Mitspieler",
            "Angebot|Gebot",
            "Straße|Punkteleiste|Zählleiste|Siegpunktleiste",
            "Gleichstand|Patt|Unentschieden",
            "Wertung|Auswertung|Abrechnung",
            "Sieger|Gewinner",
            "Reihe|Auslage",
            "Figur|Pöppel|Spielstein",
            "Geld|Münze|Taler",
        ),
        r"\b(?:[Dd](?:er|ie|as|e[mns])|zu[mr]|vom|beim)(?: [a-zäöü]+e[mnrs]?)? "
        r"([A-ZÄÖÜ][a-zäöüß]{3,})\b(?!-)",
        r"(?:e[mnrs]|[ens])$",
        "anfang beginn ende hand internet karte mitte nachbar punkt regel reihenfolge rest"
        " schachtel seite spiel spieler summe tisch wert zahl zug",
    ),
}
