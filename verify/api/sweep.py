"""`sweep`: `simulate` over a grid of settings, player counts, readings and policies."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, File, Seed, checked, path_of
from verify.api.axes import Numbers, Options, axes_of, seatings_of
from verify.api.chosen import ChosenGame, Seats, cores
from verify.api.figures import share, share_within
from verify.api.page import Page, complain, showing_progress
from verify.api.result import Result, Status
from verify.api.strength import in_words
from verify.api.traces import save_trace, saved
from verify.engines.reference.playout import MOST_MOVES
from verify.language.names import kebab
from verify.language.policies import Policy
from verify.model.setup import Setup
from verify.players.policies import is_learnt
from verify.sampling import simulation
from verify.sampling.chart import chart as drawn
from verify.sampling.chart import require_chart
from verify.sampling.grid import Cell, Grid, Row, Skipped, grid_as_csv
from verify.sampling.strength import Strength, strengths_of
from verify.sampling.tally import Tally
from verify.support.errors import VerifyError
from verify.support.files import refuse_existing, write_new


@dataclass(frozen=True, repr=False)
class SweepResult(Result):
    _game: ChosenGame
    _grid: Grid
    _results: Mapping[Cell, Row | Skipped]
    _games_wanted: int
    game: str
    rows: list[Row]
    skipped: list[Skipped]
    """The cells that are no valid setup, or were not reached before Ctrl-C."""
    csv: Path | None
    chart: Path | None

    @property
    def exit_status(self) -> Status:
        is_short = any(row.unfinished or row.games < self._games_wanted for row in self.rows)
        faults = any(row.fault for row in self.rows)
        return Status.of(failed=faults, undecided=is_short or self.skipped)

    def _json(self) -> dict[str, Any]:
        rows = [vars(row) | {"trace": saved(row.trace, "fault")} for row in self.rows]
        return super()._json() | {"rows": rows}

    def write(self, page: Page) -> None:
        grid, seats = self._grid, range(max((row.players for row in self.rows), default=0))
        played = {cell: row for cell, row in self._results.items() if isinstance(row, Row)}
        places = [one.name for one in grid.spread]
        page.say(f"{_title(self._game, grid, self._games_wanted)}\n", "bold")
        page.table(
            [*places, *(f">seat {seat} wins" for seat in seats)],
            (
                [*grid.place(cell), *map(share_within, row.win_share, row.win_interval)]
                for cell, row in played.items()
            ),
        )
        endings = list(dict.fromkeys(id for row in self.rows for id in row.endings))
        endings = endings if endings[1:] else []
        page.table(
            [*places, ">mean scores", ">decisions", *(f">{id}" for id in endings)],
            (
                [
                    *grid.place(cell),
                    " / ".join(f"{score:z.2f}" for score in row.mean_score),
                    f"{row.mean_decisions:.1f}",
                    *(share(row.endings.get(id, 0)) for id in endings),
                ]
                for cell, row in played.items()
            ),
        )
        for cell, one in self._results.items():
            place = ", ".join(map("{}={}".format, places, grid.place(cell)))
            for strength in one.strength if isinstance(one, Row) else ():
                page.say(f"{place}: {in_words(strength)}")
            for problem in self._problems(one):
                page.say(f"{place}: {problem}", "red")
        for what, path in (("The table", self.csv), ("The chart", self.chart)):
            if path:
                page.say(f"{what}: {path}")

    def _problems(self, one: Row | Skipped) -> Iterable[str]:
        if isinstance(one, Skipped):
            yield f"not played. {one.reason}"
            return
        if one.games < self._games_wanted:
            yield f"only {one.games:,} games were played."
        if one.unfinished:
            yield f"{one.unfinished:,} games were still going after {MOST_MOVES:,} moves."
        if one.trace:
            hint = self._game.replay_hint(save_trace(one.trace, "fault"))
            yield f"a game breaks down: {one.fault}\nSee it with: {hint}"


@checked
def sweep(
    self: ChosenGame,
    settings: Mapping[str, Numbers] | None = None,
    *,
    players: Numbers | None = None,
    readings: Mapping[str, Options] | None = None,
    policy: str | Policy | Callable[..., Any] | Iterable[Seats] = "random",
    games: Annotated[int, Between(1, 2**31 - 1)] = 10_000,
    csv: File | None = None,
    chart: File | None = None,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> SweepResult:
    """Simulate each combination of the values that are given, all with the same seed.

    A question with the options "all" takes each. A policy is one for all seats, or one a seat:
    a list, or names joined by /. What is not given stays as the game was loaded.
    """
    model, seating = self.model, seatings_of(self, policy)
    grid = Grid(list(axes_of(self, settings or {}, players, readings or {}, seating)))
    table, picture = path_of(csv), path_of(chart)
    format = require_chart(picture, grid) if picture else ""
    for path in filter(None, (table, picture)):
        refuse_existing(path)
    if table and picture and table.resolve() == picture.resolve():
        raise VerifyError(f"{table} cannot be both the table and the chart. Name two files.")
    results: dict[Cell, Row | Skipped] = {
        cell: _skipped(self, grid, cell, "The sweep was interrupted.") for cell in grid.cells()
    }
    if count := _trainings(self, grid, seating):
        needs = f"{count:,} training{'s' * (count > 1)}"
        complain(f"This sweep needs {needs}. Those that were done before are not done again.")
    is_interrupted = True
    with suppress(KeyboardInterrupt):
        for number, cell in enumerate(results, 1):
            label = f"Cell {number} of {len(results)}"
            try:
                setup = self.setup(**vars(grid.choice(cell, self.choice)))
                seats = self.policies(_for_seats(seating[cell[-1]], setup), setup, jobs)
                tally = _play(self, setup, seats, seed, games, cores(jobs), label)
                if tally.games:
                    results[cell] = _row(setup, cell[-1], tally, strengths_of(seats))
            except VerifyError as error:
                results[cell] = _skipped(self, grid, cell, str(error))
                continue
            if tally.games < games:
                raise KeyboardInterrupt
        is_interrupted = False
    rows = [one for one in results.values() if isinstance(one, Row)]
    skipped = [one for one in results.values() if isinstance(one, Skipped)]
    if not rows:
        raise KeyboardInterrupt if is_interrupted else VerifyError(skipped[0].reason)
    if table:
        write_new(table, grid_as_csv(grid, results, in_words))
    if picture:
        write_new(picture, drawn(_title(self, grid, games), grid, results, format))
    return SweepResult(self, grid, results, games, model.id, rows, skipped, table, picture)


def _trainings(game: ChosenGame, grid: Grid, seating: Mapping[str, Sequence[Any]]) -> int:
    model, needed = game.model, set[tuple[Setup, str]]()
    for cell in grid.cells():
        seats = seating[cell[-1]]
        if names := [one for one in seats if isinstance(one, str) and is_learnt(model, one)]:
            with suppress(VerifyError):
                setup = grid.choice(cell, game.choice).setup(model)
                _for_seats(seats, setup)
                needed |= {(setup, name) for name in names}
    return len(needed)


def _play(
    game: ChosenGame, setup: Setup, seats: Any, seed: int, games: int, threads: int, label: str
) -> Tally:
    with showing_progress() as show:

        def progress(doing: str, done: int, total: int | None) -> None:
            show(f"{label}: {doing.lower()}", done, total)

        return simulation.simulate(game.model, setup, seats, seed, games, True, threads, progress)


def _for_seats(seats: Sequence[Any], setup: Setup) -> Sequence[Any]:
    if len(seats) not in (1, setup.players):
        raise VerifyError(f"The policy is for {len(seats)} seats, not {setup.players}.")
    return seats


def _row(setup: Setup, policy: str, tally: Tally, strength: list[Strength]) -> Row:
    return Row(
        setup.players,
        setup.settings,
        setup.readings,
        policy,
        games=tally.games,
        win_share=tally.win_share,
        win_interval=tally.win_interval,
        mean_score=tally.mean_score,
        score_interval=tally.score_interval,
        endings=tally.endings,
        ending_interval=tally.ending_interval,
        mean_decisions=tally.decisions.mean,
        decisions_interval=tally.decisions.interval,
        strength=strength,
        unfinished=tally.unfinished,
        fault=tally.fault or None,
        trace=tally.broken,
    )


def _skipped(game: ChosenGame, grid: Grid, cell: Cell, reason: str) -> Skipped:
    choice = grid.choice(cell, game.choice)
    return Skipped(choice.players or 0, choice.settings, choice.readings, cell[-1], reason)


def _title(game: ChosenGame, grid: Grid, games: int) -> str:
    """With what is the same in all cells."""
    choice, names = game.choice, [one.name for one in grid.axes]
    loaded = {**choice.settings, **choice.readings, **choice.unknowns}
    fixed: dict[str, object] = {"variant": choice.variant} if choice.variant else {}
    fixed |= {kebab(name): value for name, value in loaded.items() if kebab(name) not in names}
    fixed |= {one.name: one.values[0] for one in grid.axes if one not in grid.spread}
    told = f" ({', '.join(f'{name}={value}' for name, value in fixed.items())})" * bool(fixed)
    return f"{game.model.id}: {games:,} games a cell{told}, with 95% intervals"
