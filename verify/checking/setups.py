"""The readings and unknowns under which games are played, within what a plan leaves open."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from verify.checking.findings import Task
from verify.checking.plan import Plan
from verify.engines.reference.playout import Dice
from verify.language.sheet import UNRULED
from verify.model.setup import Setup

MOST_MIXES = 20_000
"""Values of the unknowns that are listed, before their totals narrow them."""


def one_option_each(task: Task, base: Setup) -> Iterator[Setup]:
    for question in task.model.questions:
        if question not in task.plan.readings:
            options = list(task.model.options(question))[1:]
            yield from (base.reading(question, option) for option in options)


def single_readings(task: Task, base: Setup) -> list[Setup]:
    """Those one option off the base that the rules allow."""
    return list(filter(task.model.shape(base).allows, one_option_each(task, base)))


def every_setup(task: Task, plan: Plan, all_unknowns: bool) -> Iterator[Setup]:
    """None at all if the unknowns have too many values to list."""
    model = task.model
    free = [question for question in model.questions if question not in plan.readings]
    bases = [plan.setup(model, players) for players in plan.player_counts(model)]
    choices = []
    for base in bases:
        ranges = model.shape(base).unknowns if all_unknowns else {}
        ranges = {name: one for name, one in ranges.items() if name not in task.fixed_unknowns}
        if math.prod((r.high - r.low + 1) ** len(r.default) for r in ranges.values()) > MOST_MIXES:
            return
        for values in itertools.product(*(one.values() for one in ranges.values())):
            unknowns = {**base.unknowns, **dict(zip(ranges, values, strict=True))}
            choices.append(replace(base, unknowns=unknowns))
    for base in choices:
        for options in itertools.product(*map(model.options, free)):
            readings = {**base.readings, **dict(zip(free, options, strict=True))}
            if model.shape(base).allows(setup := replace(base, readings=readings)):
                yield setup


def drawn(task: Task, base: Setup, between: Callable[[int, int], int]) -> Setup:
    """Any of them. A game that stops early tests little, so most draws have no `unruled`."""
    shape = task.model.shape(base)
    setup = shape.draw_setup(between, task.plan.readings, task.fixed_unknowns)
    if between(0, 3) < 3:
        ours = {id: base.readings[id] for id, option in setup.readings.items() if option == UNRULED}
        setup = replace(setup, readings={**setup.readings, **ours})
    return setup if shape.allows(setup) else replace(setup, unknowns=base.unknowns)


def in_turn(task: Task, dice: Dice, with_variants: bool = False) -> Iterator[Setup]:
    """The plan's own at the least and the greatest player count, then drawn ones without end."""
    model = task.model
    bases = [task.plan.setup(model, players) for players in task.plan.player_counts(model)]
    yield from (bases[0], bases[-1])
    if with_variants and not task.plan.unknowns:
        bases += [model.setup(bases[0].players, variant=name) for name in model.game.variants]
    for base in itertools.cycle(bases):
        yield drawn(task, base, dice.between)
