"""Results as CI services list them, which JUnit and SARIF each write in their own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from verify.checking.explanation import explain, headline
from verify.language.claims import Evidence
from verify.model.workspace import Workspace
from verify.results.verdict import Verdict
from verify.support.errors import Location, ModelError, VerifyError


class Rule(NamedTuple):
    """What a case asks for, whatever its result."""

    id: str
    short: str
    full: str
    help: str


@dataclass(frozen=True)
class Case:
    game: str
    name: str
    rule: Rule
    status: Literal["passed", "skipped", "undecided", "failed", "broken"]
    summary: str
    detail: str = ""
    kind: str = ""
    """Of what is wrong."""
    places: Sequence[Location] = ()
    """The one to mark comes first."""
    seconds: float = 0

    @property
    def is_ok(self) -> bool:
        return self.status in ("passed", "skipped")


def cases_of(
    workspace: Workspace, verdicts: Sequence[Verdict], broken: Mapping[str, VerifyError] = {}
) -> list[Case]:
    """`broken` has the error of each game that could not be checked."""
    checked = [_of_verdict(workspace, one) for one in verdicts]
    return checked + [_of_broken_game(workspace, game, error) for game, error in broken.items()]


def _of_verdict(workspace: Workspace, verdict: Verdict) -> Case:
    game, text, is_ok = verdict.game, verdict.text or verdict.property, verdict.is_ok()
    assert verdict.where
    return Case(
        game,
        verdict.property,
        Rule(
            f"{game}/{verdict.property}",
            text,
            f"A property of {game}, which must be {verdict.needs.value}: {text}",
            f"To see the evidence, run `verify check {game} --property {verdict.property}`.",
        ),
        "passed" if is_ok else "failed" if verdict.verdict is Evidence.VIOLATED else "undecided",
        f"{workspace.path_of(verdict.where)}:{verdict.where.line}: {headline(verdict)}",
        "" if is_ok else explain(workspace.load(game), verdict),
        verdict.verdict.value,
        # A broken property is marked at the move that breaks it, since that is what needs mending.
        [one for one in (verdict.cause, verdict.where) if one],
        verdict.seconds,
    )


def _of_broken_game(workspace: Workspace, game: str, error: VerifyError) -> Case:
    where = error.where if isinstance(error, ModelError) else None
    # Code scanning shows no result that lacks a place.
    stem = f"models/{workspace.games.get(game, game)}"
    file = f"{stem}/__init__.py" if f"{stem}/__init__.py" in workspace.files else f"{stem}.py"
    rule = Rule(
        game,
        f"The game {game} can be checked.",
        f"The model and properties of {game} must load, or none of its properties is checked.",
        f"To see the error, run `verify check {game}`.",
    )
    summary, places = str(error).partition("\n")[0], [where or Location(file, 1)]
    return Case(game, "can-be-checked", rule, "broken", summary, str(error), "broken", places)
