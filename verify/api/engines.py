"""Which engines each command takes."""

from verify.api.arguments import Names, each
from verify.results.engine_names import (
    ALIASES,
    ENGINES,
    EXHAUSTIVE,
    GUIDED,
    HYPOTHESIS,
    NATIVE,
    RANDOM,
    REFERENCE,
    Z3,
)
from verify.support.errors import VerifyError, look_up

TAKEN_BY = {
    "check": (Z3, EXHAUSTIVE, RANDOM, GUIDED, HYPOTHESIS, REFERENCE),
    "find": (EXHAUSTIVE, RANDOM, GUIDED, Z3),
    "simulate": (NATIVE, REFERENCE),
    "explore": (NATIVE, REFERENCE),
}


def engines_for(command: str, given: Names) -> set[str]:
    """If none is given, all that the command has."""
    taken, meanings = TAKEN_BY[command], {name: (name,) for name in ENGINES} | ALIASES
    chosen: set[str] = set()
    for word in each(given):
        meaning = look_up("engine", word, meanings)
        if meaning[0] not in taken:
            others = " and ".join(name for name, its in TAKEN_BY.items() if meaning[0] in its)
            fix = f"For {command}, choose from: {', '.join(taken)}."
            raise VerifyError(f"The engine {word} is for {others}. {fix}")
        chosen.update(meaning)
    return chosen or set(taken)
