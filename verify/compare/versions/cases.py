"""The setups under which two versions are held against each other."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.compare.versions.matching import Matching, inverse, paired
from verify.engines.reference.playout import Dice
from verify.language.names import kebab
from verify.model.choice import SetupChoice
from verify.model.model import Model
from verify.model.setup import Setup
from verify.support.errors import VerifyError

_MOST_VALUES = 100_000
"""Of an unknown, before its total is heeded."""


@dataclass(frozen=True, eq=False)
class Case:
    """Two setups, and all that differ from them alike in the open questions and unknowns."""

    matching: Matching
    ours: Setup
    theirs: Setup
    questions: tuple[str, ...] = ()
    unknowns: tuple[str, ...] = ()
    is_flipped: bool = False
    """Whether ours is the old version."""

    def flipped(self) -> "Case":
        matching = self.matching
        questions = tuple(matching.questions[one] for one in self.questions)
        unknowns = tuple(matching.unknowns[one] for one in self.unknowns)
        return Case(
            matching.flipped(), self.theirs, self.ours, questions, unknowns, not self.is_flipped
        )

    @property
    def fixed(self) -> tuple[dict[str, str], dict[str, tuple[int, ...]]]:
        """Our readings and unknowns that are not open."""
        return (
            {id: it for id, it in self.ours.readings.items() if id not in self.questions},
            {id: it for id, it in self.ours.unknowns.items() if id not in self.unknowns},
        )

    def at(self, ours: Setup) -> "Case | None":
        """Narrowed to one setup of ours, unless a version does not allow that."""
        matching, theirs = self.matching, self.counterpart(ours)
        for shape, setup in ((matching.ours, ours), (matching.theirs, theirs)):
            in_range = all(it.allows(setup.unknowns[id]) for id, it in shape.unknowns.items())
            if not (in_range and shape.allows(setup)):
                return None
        return Case(matching, ours, theirs, is_flipped=self.is_flipped)

    def counterpart(self, ours: Setup) -> Setup:
        matching = self.matching
        readings = {
            matching.questions[id]: matching.options[id][ours.readings[id]] for id in self.questions
        }
        unknowns = {matching.unknowns[id]: ours.unknowns[id] for id in self.unknowns}
        return replace(
            self.theirs,
            readings={**self.theirs.readings, **readings},
            unknowns={**self.theirs.unknowns, **unknowns},
        )

    def singles(self) -> Iterator["Case"]:
        """One option off the usual readings."""
        options = ((id, one) for id in self.questions for one in self.matching.options[id])
        setups = (self.ours.reading(*option) for option in options)
        return filter(None, (self.at(setup) for setup in setups if setup != self.ours))

    def drawn(self, seed: int, count: int) -> Iterator["Case"]:
        shape, options = self.matching.ours, self.matching.options
        lacking = [
            option
            for id in self.questions
            for option in shape.model.questions[id]
            if option.id not in options[id]
        ]
        draws = range(count if self.questions or self.unknowns else 0)
        setups = (shape.draw_setup(Dice(seed, n).between, *self.fixed, lacking) for n in draws)
        return filter(None, map(self.at, dict.fromkeys(setups)))

    def each(self, most: int) -> "list[Case] | None":
        """All of its setups, unless there are more than `most`."""
        ranges = [self.matching.ours.unknowns[id] for id in self.unknowns]
        if any((one.high - one.low + 1) ** len(one.default) > _MOST_VALUES for one in ranges):
            return None
        options = [list(self.matching.options[id]) for id in self.questions]
        values = [list(one.values()) for one in ranges]
        if math.prod(map(len, options)) * math.prod(map(len, values)) > most:
            return None
        setups = (
            replace(
                self.ours,
                readings={**self.ours.readings, **dict(zip(self.questions, read, strict=True))},
                unknowns={**self.ours.unknowns, **dict(zip(self.unknowns, given, strict=True))},
            )
            for read in itertools.product(*options)
            for given in itertools.product(*values)
        )
        return list(filter(None, map(self.at, sorted(setups, key=self.ours.__ne__))))


def player_counts(today: Model, old: Model, choice: SetupChoice) -> list[int]:
    counts = [n for n in choice.player_counts(today) if n in old.game.players]
    if not counts:
        theirs = ", ".join(map(str, old.game.players))
        raise VerifyError(f"The old version is for {theirs} players, so no game is one of both.")
    return counts


def old_size(today: Model, old: Model, choice: SetupChoice, players: int) -> Setup:
    """Each version has its own defaults and variants. A setting that is named holds for both."""
    has_variant = choice.variant in old.game.variants
    given = {} if has_variant else today.preset(choice.variant, players)
    names = paired(today.settings, old.settings, lambda setting: setting.about)
    settings = {kebab(name): value for name, value in {**given, **choice.settings}.items()}
    return old.setup(
        players,
        variant=choice.variant if has_variant else None,
        settings={names[name]: value for name, value in settings.items() if name in names},
    )


def cases_of(
    today: Model,
    old: Model,
    choice: SetupChoice,
    players: int,
    rejected: Collection[frozenset[str]],
) -> list[Case]:
    """What the choice leaves open. If the versions' defaults differ, these come first."""
    ours, theirs = choice.setup(today, players), old_size(today, old, choice, players)
    matching = Matching.of(today.shape(ours), old.shape(theirs), rejected)
    options = matching.options
    for id, option in choice.readings.items():
        with suppress(KeyError):
            theirs = theirs.reading(matching.questions[id], options[id][option])
    given = {kebab(name): values for name, values in choice.unknowns.items()}
    unknowns = {matching.unknowns[id]: it for id, it in given.items() if id in matching.unknowns}
    theirs = old.setup(**vars(replace(theirs, unknowns=unknowns)))
    questions = tuple(id for id in options if options[id] and id not in choice.readings)
    shared: Mapping[str, str] = {
        id: inverse(options[id]).get(theirs.readings[matching.questions[id]])
        or next(iter(options[id]))
        for id in questions
        if ours.readings[id] not in options[id]
    }
    usual = replace(ours, readings={**ours.readings, **shared})
    open_unknowns = tuple(id for id in matching.unknowns if id not in given)
    every = Case(matching, usual, theirs, questions, open_unknowns)
    every = replace(every, theirs=every.counterpart(usual))
    has_defaults = (every.ours, every.theirs) == (ours, theirs)
    return [every] if has_defaults else [Case(matching, ours, theirs), every]
