"""Where the sentences of a paragraph end, in English and German."""

import re
from collections.abc import Iterator

_STOP = re.compile(r"(?:[.!?…]++[\"'“”‘’»«)\]]*+ |[。！？]++ ?)(?=\S)")
_ABBREVIATION = re.compile(
    "abb|approx|bspw|bzw|ca|cf|dr|evtl|ex[ck]l|fig|gem|ggfs?|in[ck]l|insg|jew|max|mind?|mr|mrs|ms"
    "|nr|pkt|pp|pts|resp|sog|st|vgl|vs|zzgl"
)
_DOTTED = re.compile(r"(?:^|\W)(?:[^\W\d]\. ?)+[^\W\d]$|(?:^|\W)[a-zäöü]$")
"""As in e.g., z. B. or d.h., up to one of its full stops."""
_BEFORE_AN_ORDINAL = re.compile(
    r"(?i)(?:^|\b(?:d(?:er|ie|as|e[mns])|am|im|zu[mr]|vom|beim|nach|ab|vor|als|ist|wird|mit|in"
    r"|(?:jed|sein|ihr|dein|ein)e?[mnrs]?) )\d{1,2}$"
)
_OPENERS = re.compile(
    r"(?:D(?:er|ie|as|ann|anach)|E[rs]|Sie|Wer|Wenn|Eine?|The|Then|If|Each|You)\b"
)
_CONTEXT = 24


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The text is on one line, with single spaces."""
    start = 0
    for stop in _STOP.finditer(text):
        before = text[max(start, stop.start() - _CONTEXT) : stop.start()]
        if _is_an_end(before, stop[0], text[stop.end() : stop.end() + _CONTEXT]):
            yield start, stop.start() + len(stop[0].rstrip())
            start = stop.end()
    yield start, len(text)


def _is_an_end(before: str, mark: str, after: str) -> bool:
    if after[0].islower() or after[0] in ",;:":
        return False
    if mark != ". " or _OPENERS.match(after):
        return True
    last = re.split(r"\W", before)[-1].lower()
    if _ABBREVIATION.fullmatch(last) or (last in ("no", "s") and after[0].isdigit()):
        return False
    return not (_DOTTED.search(before) or _BEFORE_AN_ORDINAL.search(before))
