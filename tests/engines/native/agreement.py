"""What the native engine must give, worked out on the reference engine."""

import itertools
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

from verify.engines.native.batches import expand
from verify.engines.native.playouts import actions_of, playouts
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine
from verify.engines.reference.monitor import triggers
from verify.engines.reference.playout import MOST_MOVES, Dice, play
from verify.language.faults import Fault


def site(fault):
    return fault and (fault.kind, fault.where)


def reference_game(engine, seed, game, policies=(), claims=(), start=None, most_moves=MOST_MOVES):
    played = SimpleNamespace(taken=[], states=[], triggered={}, fired=set(), fault=None, end=None)

    def observe(event):
        played.fired |= {event.action.move.id} if event.action else set()
        for claim in claims:
            if claim not in played.triggered and triggers(claim, event):
                played.triggered[claim] = len(played.taken)

    try:
        first = start or engine.start(observe)
        dice = Dice(seed, game)
        rest = play(engine, first, dice, policies, observe, played.taken, most_moves)
        for state in itertools.chain([first], rest):
            played.states.append(state)
        played.end = engine.ending(state), engine.scores(state), engine.winners(state)
    except Fault as fault:
        played.fault = fault
    return played


def assert_same_games(machine, seed, games, claims=(), **how):
    """Compares each state, its legal moves, and all that a playout reports."""
    engine, fired = Engine(machine.model, machine.setup), {}
    results = playouts(machine, seed, games, watch=claims, **how)
    endings = [None, *machine.model.outcomes]
    for row, game in enumerate(games):
        played = reference_game(engine, seed, game, claims=claims, **how)
        fired = dict.fromkeys(played.fired, game) | fired
        assert actions_of(machine, seed, game, **how) == played.taken
        assert results.moves[row] == len(played.taken)
        decisions = [one for one in played.taken if one.move.kind.value == "decision"]
        assert results.decisions[row] == len(decisions)
        assert site(results.faults.get(game)) == site(played.fault)
        assert list(results.triggered[row]) == [played.triggered.get(c, NEVER) for c in claims]
        if not played.fault:
            winners = results.winners[row].nonzero()[0].tolist()
            ending = endings[results.outcomes[row]]
            assert (ending, results.scores[row].tolist(), winners) == played.end
        assert_same_states(machine, engine, played)
    assert results.fired == fired
    return results


def assert_same_states(machine, engine, played):
    for state, action, after in zip(played.states, played.taken, played.states[1:], strict=False):
        moves = expand(machine, machine.pack(state))
        listed = dict(zip(moves.action.tolist(), moves.weight.tolist(), strict=True))
        faulting = {number for _, number, _ in moves.faults}
        legal = {one.action.number: one.weight for one in engine.legal(state)}
        assert listed == {number: legal[number] for number in legal.keys() - faulting}
        assert faulting <= legal.keys()
        [row] = moves.states[moves.action == action.number]
        assert (row == machine.pack(after)).all()
    for state in played.states[-1:]:
        assert engine.key(machine.unpack(machine.pack(state))) == engine.key(state)


def reference_graph(engine):
    """States in breadth-first order, edges, the depth of each kind of fault, and the endings."""
    states, depths, edges, faults = [engine.start()], [0], [], {}
    numbers = {engine.key(states[0]): 0}

    def note(fault, depth):
        faults[fault.kind] = min(depth, faults.get(fault.kind, depth))

    for source, state in enumerate(states):
        try:
            choices = engine.legal(state)
        except Fault as fault:
            note(fault, depths[source])
            continue
        for action, weight in choices:
            try:
                after = engine.apply(state, action)
                target = numbers.setdefault(engine.key(after), len(states))
            except Fault as fault:
                note(fault, depths[source] + 1)
                target = NEVER
            if target == len(states):
                states.append(after)
                depths.append(depths[source] + 1)
            edges.append((source, target, action.number, weight))
    endings = Counter(engine.ending(state) for state in states if state.over)
    return SimpleNamespace(states=states, depths=depths, edges=edges, faults=faults, ends=endings)


def reference_partings(engine, setups, seed, game):
    """Plays the whole game under each setup, whatever it reads."""
    taken = reference_game(engine, seed, game).taken
    ours = list(situations(engine, taken))
    for setup in setups:
        pairs = enumerate(zip(ours, situations(Engine(engine.model, setup), taken), strict=True))
        yield next((moves for moves, (one, other) in pairs if one != other), NEVER)


def situations(engine, actions):
    state = None
    for action in [None, *actions]:
        key = None
        try:
            state = engine.apply(state, action) if action else engine.start()
            key, choices = engine.key(state), engine.legal(state)
            end = state.ended() and (engine.winners(state), engine.scores(state))
            total = sum(weight for _, weight in choices)
            chances = [(one, Fraction(weight, total)) for one, weight in choices]
            yield key, chances, engine.mover(state, choices), end
        except Fault as fault:
            yield key, fault.kind
