"""What is left at the end, where the rest of the game suggests that it should not be."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from verify.checking.holes.games import events_of
from verify.checking.holes.hole import Hole, Kind, clauses_of
from verify.checking.holes.study import Study
from verify.checking.idle_rules import leaves_of, touched
from verify.compiler.ir import nodes as ir
from verify.compiler.lowering.lower import lower
from verify.engines.reference.engine import Event
from verify.engines.reference.narration import listed
from verify.language.containers import BySeat
from verify.language.game import Game
from verify.language.moves import MoveKind
from verify.language.names import id_of, words
from verify.model.generated_claims import Writer
from verify.model.members import Move, Property
from verify.model.model import Shape
from verify.model.structure import Cell, Leaf, ListOf

MOST_KINDS = 16
"""Of one zone, that are followed through all games."""
MOST_SINGLED_OUT = 3


def left_over(study: Study) -> Iterator[Hole]:
    shape = study.counted.model.shape(study.setups[0])
    program = lower(shape)
    scored = touched(program.score, ir.Load) | touched(program.wins, ir.Load)
    paid = {move: _paid(code.effect, scored) for move, code in program.moves.items()}
    for name, leaf in leaves_of(shape).items():
        if name not in scored and not leaf.is_marker and _is_hand(shape, leaf):
            yield from _unplayable(study, shape, leaf)
        paying = [move for move, names in paid.items() if name in names]
        is_amount = not isinstance(leaf, Cell) or (leaf.sort.of is int and not leaf.sort.is_seat)
        if paying and is_amount and not leaf.sort.optional and name not in scored:
            yield from _unpaid(study, shape, leaf, paying)


def _is_hand(shape: Shape, leaf: Leaf) -> bool:
    top = shape.structure.fields[leaf.name.partition(".")[0]]
    return not isinstance(leaf, Cell) and isinstance(top, ListOf) and top.container is BySeat


def _contents(shape: Shape, state: Game, leaf: Leaf) -> list[Any]:
    return [spot.value_in(state) for spot in shape.spots if spot.part.name == leaf.name]


def _changes(shape: Shape, event: Event, leaf: Leaf) -> Iterator[tuple[Any, int]]:
    """Each kind whose count changes in one of the zones, and by how much."""
    zones = (_contents(shape, it, leaf) for it in (event.before or event.after, event.after))
    for before, after in zip(*zones, strict=True):
        if before._counts != after._counts:
            changes = ((it, after.count(it) - before.count(it)) for it in leaf.sort.kinds)
            yield from (pair for pair in changes if pair[1])


def _unplayable(study: Study, shape: Shape, hand: Leaf) -> Iterator[Hole]:
    """Cards in a zone from which players play the others, and which only chance can take out."""
    model, writer = study.counted.model, Writer(study.counted.model)
    gained, lost = set[Any](), defaultdict[MoveKind, set[Any]](set)
    for run in study.samples:
        for event in (one for one in events_of(run) if one.action):
            for kind, change in _changes(run.engine.shape, event, hand):
                (gained if change > 0 else lost[event.action.move.kind]).add(kind)  # type: ignore[union-attr]
    if not lost[MoveKind.DECISION]:
        return
    used = lost[MoveKind.DECISION] | lost[MoveKind.AUTOMATIC]
    kinds = sorted(
        (it for it in hand.sort.kinds if it not in used), key=lambda it: it not in gained
    )
    uses = [move for move in model.moves.values() if move.kind is not MoveKind.CHANCE]

    def somewhere(condition: str, kind: object) -> str:
        return writer.somewhere(shape.structure, hand, condition.replace("@", writer.name(kind)))

    def kept(kinds: Sequence[object]) -> Property:
        is_held = " or ".join(somewhere("@ in game{0}", kind) for kind in kinds)
        return writer.possible(f"game.ended() and ({is_held})")

    falls = "game{0}.count(@) < before{0}.count(@)"
    played = {kind: writer.possible(somewhere(falls, kind), uses) for kind in kinds[:MOST_KINDS]}
    seen = study.watch([*played.values(), *(kept([kind]) for kind in played)])
    stuck = [
        kind
        for kind, plays, ends in zip(played, seen, seen[len(played) :], strict=False)
        if ends.examples and not plays.examples and not study.seek(played[kind])
    ]
    for group in [stuck] if stuck[MOST_SINGLED_OUT:] else [[kind] for kind in stuck]:
        [ends] = study.watch([goal := kept(group)])
        run = study.shortest(ends.examples, goal)
        bringing = [
            event.action.move
            for event in events_of(run)
            if event.action
            and any(n > 0 and kind in group for kind, n in _changes(run.engine.shape, event, hand))
        ] or uses[:1]
        cards = listed(map(words, group))
        text = f"{cards} can get into `{hand.name}`, as by `{bringing[0].id}`, and stay to the end."
        yield Hole(
            Kind.LEFT_OVER,
            f"unplayable {id_of(group[0])} in {hand.name}",
            f"The card{'s' * bool(group[1:])} {text} Other cards are played from there, but in no"
            " game was this one.",
            bringing[0].where,
            clauses_of(bringing[:1]),
            run.trace,
            f"What does a player do with {cards} in {hand.name}?",
            {"STAYS": "Nothing: it stays there."},
            ends.shares,
        )


def _paid(effect: ir.Function, scored: set[str]) -> set[str]:
    """The fields that a step both changes, and works into what the score reads."""
    sources: dict[object, set[str]] = defaultdict(set)

    def behind(*values: ir.Expr) -> set[str]:
        return {name for one in values for local in ir.locals_in(one) for name in sources[local]}

    size = -1
    while size != (size := sum(map(len, sources.values()))):
        for one in ir.walk(effect.body):
            match one:
                case ir.Assign(target, value):
                    sources[target] |= behind(value)
                case ir.Load(target, array, _) if array.space is ir.Space.STATE:
                    sources[target].add(array.name.partition(".(")[0])
                case ir.Load(target, array, indexes):
                    sources[target] |= behind(*indexes) | sources[array]
                case ir.Store(array, _, value):
                    sources[array] |= behind(value)
    stored = (one for one in sources if isinstance(one, ir.CellArray))
    paid = (sources[one] for one in stored if one.name.partition(".(")[0] in scored)
    return set[str]().union(*paid) & touched(effect, ir.Store)


def _unpaid(study: Study, shape: Shape, pot: Leaf, paying: Sequence[Move]) -> Iterator[Hole]:
    """Something that starts empty and is paid out in play, such as a pot or a trick."""
    for run in study.samples:
        decisions = (n for n, it in enumerate(run.actions) if it.move.kind is MoveKind.DECISION)
        if run.states and any(_contents(run.engine.shape, run.states[next(decisions, 0)], pot)):
            return
    writer = Writer(study.counted.model)
    amount = "{}{{0}}" if isinstance(pot, Cell) else "len({}{{0}})"
    now, before = amount.format("game"), amount.format("before")
    falls = writer.somewhere(shape.structure, pot, f"{now} < {before}")
    goal = writer.possible(
        f"game.ended() and {writer.somewhere(shape.structure, pot, f'{now} > 0')}"
    )
    payouts, left = study.watch([writer.possible(falls, paying), goal])
    if payouts.examples and (examples := left.examples or study.seek(goal)):
        run = study.shortest(examples, goal)
        ending = [it.action.move for it in run.events[-1][-1:] if it.action]
        payer = listed(f"`{one.id}`" for one in paying)
        yield Hole(
            Kind.LEFT_OVER,
            f"left in {pot.name}",
            f"In play, {payer} turns `{pot.name}` into points. The game can end with something"
            " left there, which then counts for nobody.",
            paying[0].where,
            clauses_of([*paying, *ending]),
            run.trace,
            f"What becomes of what is left in {pot.name} at the end?",
            {"LOST": "It counts for nobody."},
            left.shares,
        )
