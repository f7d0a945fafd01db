"""The dice race, with markup of every kind wherever a model has its own words."""

from tests.compare.race import RACE, RULES

MARKUP = (
    "<script>window.hacked = 1</script> <img src=x onerror='window.hacked = 1'> a | b \"c\" "
    "&amp; *d* _e_ [f](g) `h` ~~i~~ \\| <!-- ``` {{ 7 * 7 }}"
)
TEXTS = (
    "Race",
    "Made up for these tests.",
    "In turn, each player rolls the die.",
    "The box",
    "The last round is over.",
    "a lucky start",
    "Yes, the bonus.",
    "An opening six earns the bonus.",
    "Declining is pointless.",
    "Blank faces on the die.",
    "Seat 0 earns the bonus",
    "Scores every roll.",
)
QUICKLY = ("--games", "600", "--jobs", "1", "--policy", "sensible")

HOSTILE = RACE.edited(RULES, '"gold"', repr("red; background: url(x)"))
HOSTILE = HOSTILE.edited(RULES, "zone(capacity=1)", f"zone(capacity=1, label={MARKUP!r})")
HOSTILE = HOSTILE.edited(RULES, '"""Who wins a tie?"""', repr(f"Who wins a tie? {MARKUP}"))
HOSTILE = HOSTILE.edited(
    "properties/race.py", '"""Two players can share the win."""', repr(f"A tie. {MARKUP}")
)
for text in TEXTS:
    HOSTILE = HOSTILE.edited(RULES, f'"{text}"', repr(f"{text} {MARKUP}"))
