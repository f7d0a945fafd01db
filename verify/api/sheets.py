"""`--sheet`: finding each game's rule text, and telling how the model stands to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from rich.text import Text

from verify.api.page import Page, text
from verify.api.result import Result, Status
from verify.language.names import kebab
from verify.model.model import Model
from verify.model.workspace import Workspace
from verify.sheet.matching import Edit, Match
from verify.sheet.review import ChangedLine, Review, review
from verify.sheet.text import SUFFIXES, Sheet, read_sheet
from verify.support.errors import VerifyError

_MOST_SHOWN = 20


@dataclass(frozen=True, repr=False)
class ChangedSheetResult(Result):
    """What `report` gives in place of a report that would quote the wrong words."""

    _workspace: Workspace
    sheets: list[Review]

    @property
    def exit_status(self) -> Status:
        return Status.FAILED

    def _json(self) -> dict[str, Any]:
        return {"files": [], "sheets": self.sheets}

    def write(self, page: Page) -> None:
        for one in self.sheets:
            if not one.ok:
                _write_changes(page, self._workspace.load(one.game), one)
        page.say("No report was written. Bring the model up to the sheet first.", "bold red")


def read_sheets(path: Path | None, games: Sequence[str]) -> dict[str, Sheet]:
    """A file is the sheet of one game. A folder has a file for each, named like the game."""
    if path is None:
        return {}
    if not path.is_dir():
        if len(games) > 1:
            raise VerifyError(
                f"--sheet names one file, but there are {len(games)} games: {', '.join(games)}. "
                "Name the game, or a folder that has GAME.txt for each."
            )
        return {game: read_sheet(path) for game in games}
    files = [one for one in sorted(path.iterdir()) if one.suffix.lower() in SUFFIXES]
    return {game: read_sheet(_file_of(game, files, path)) for game in games}


def reviews_of(
    workspace: Workspace, sheets: Mapping[str, Sheet], games: Sequence[str]
) -> list[Review]:
    return [review(Match(workspace.load(game), sheets[game])) for game in games if game in sheets]


def as_errors(reviews: Sequence[Review]) -> dict[str, VerifyError]:
    """For the files that CI reads, by game."""

    def told(one: Review) -> str:
        lines = (
            f"{it.edit}: {it.now.place if it.now else ', '.join(it.clauses) or it.was}"
            for it in one.changes
        )
        return "\n".join([_verdict(one), *lines])

    return {one.game: VerifyError(told(one)) for one in reviews if not one.ok}


def write_review(page: Page, model: Model, found: Review) -> None:
    if found.uncovered and not found.rule_text:
        rows = ((one.place, one.text) for one in found.uncovered)
        page.table(("where", "sentence"), rows, "Sentences that no clause covers")
        page.say()
    for name in found.lost_quotes:
        about = model.questions[name].about()
        page.say(f"{about.where}: “{about.quote}” is in no sentence that {name} cites.\n", "yellow")
    if new := [one for one in found.hints if not one.questions]:
        title = "Hints from a checklist, where no question is asked yet. They are no findings."
        page.table(("where", "words", "ask"), ((it.place, it.words, it.ask) for it in new), title)
        page.say()
    if found.ok:
        page.say(f"{found.file} is the sheet of {found.game}: {found.sentences} sentences.\n")
    else:
        _write_changes(page, model, found)


def _file_of(game: str, files: Sequence[Path], folder: Path) -> Path:
    named = [one for one in files if kebab(one.stem) == game]
    if not named:
        raise VerifyError(f"{folder} has no sheet of {game}. Name it {game}.txt, .md or .html.")
    if named[1:]:
        names = ", ".join(one.name for one in named)
        raise VerifyError(f"{folder} has several sheets of {game}: {names}. Give --sheet one.")
    return named[0]


def _verdict(found: Review) -> str:
    count = len(found.changes)
    differ = "1 sentence differs" if count == 1 else f"{count:,} sentences differ"
    return f"{found.file} is not the sheet that {found.game} was modelled on: {differ}."


def _write_changes(page: Page, model: Model, found: Review) -> None:
    page.say(_verdict(found), "bold red")
    is_unrelated = len(found.changes) > max(found.sentences * 0.8, 3)
    if is_unrelated and not found.rule_text:
        page.say("Hardly any sentence fits. Is it the right file?")
    shown = found.changes[: 3 if is_unrelated else _MOST_SHOWN]
    for one in shown:
        _write_change(page, model, one)
    if more := len(found.changes) - len(shown):
        page.say(f"… and {more:,} more, which --json lists.")
    if found.rule_text:
        page.say(
            "\nThe game has no `rule_text`, so its clauses were taken for the sheet's own words. If"
            " they restate it, give the game this, and add each clause to its sentence, as in"
            ' ("7:0123456789", Rule.DEAL):'
        )
        page.say(found.rule_text + "\n")
    else:
        page.say(
            "\nCheck the model against each. Then put the new words into its clause, or the new"
            " fingerprint into `rule_text`.\n"
        )


def _write_change(page: Page, model: Model, change: ChangedLine) -> None:
    clauses, now = [model.clauses[name] for name in change.clauses], change.now
    place = clauses[0].place if clauses else now.place if now else "no clause"
    names = f" ({', '.join(change.clauses)})" * bool(clauses)
    page.say(f"\n{change.edit.capitalize()}: {place}{names}", "bold")
    was = change.was if change.is_word_for_word else ""
    if was and change.edit is not Edit.MOVED:
        page.say(_against("  was:   ", was, now.text if now else was))
    elif not was:
        for clause in clauses:
            page.say(f"  model: {clause.text}")
    if now:
        page.say(_against("  now:   ", now.text, was or now.text))
    if change.edit is Edit.MOVED and now:
        page.say(f"  It now stands at: {now.place}")
    elif not was:
        prints = [change.was] * bool(change.was) + ([now.fingerprint] if now else [])
        page.say(f"  fingerprint: {' → '.join(prints)}")


def _against(label: str, sentence: str, other: str) -> Text:
    """With the words underlined that the other lacks."""
    words, line = sentence.split(), text(label)
    for edit, first, stop, _, _ in SequenceMatcher(None, words, other.split()).get_opcodes():
        if first < stop:
            line += text(" ".join(words[first:stop]), "" if edit == "equal" else "bold underline")
            line += " " * (stop < len(words))
    return line
