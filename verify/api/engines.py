"""The words for `--engine`. Each means the same in every command that takes it."""

from verify.api.arguments import Names, each
from verify.support.errors import VerifyError, look_up

ENGINES = ("z3", "exhaustive", "random", "guided", "hypothesis", "native", "reference")
ALIASES = {"graph": ("exhaustive",), "playouts": ("random", "guided")}
TAKEN_BY = {
    "check": ("z3", "exhaustive", "random", "guided", "hypothesis", "reference"),
    "find": ("z3", "exhaustive", "random", "guided"),
    "simulate": ("native", "reference"),
    "explore": ("native", "reference"),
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
