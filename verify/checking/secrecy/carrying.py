"""A forgotten `Secret`: a move names a card in public, and takes it from hiding into hiding."""

from collections.abc import Iterator

from verify.compiler.ir.observations import holds_cards, is_dealt, is_public_card
from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.narration import listed
from verify.engines.reference.visibility import is_seen, notice
from verify.language.game import Game
from verify.language.names import words
from verify.language.zones import Zone
from verify.model.spots import Spot


def carried(engine: Engine, event: Event) -> Iterator[str]:
    """For each such card, who learns what."""
    before, action, after = event.before, event.action, event.after
    assert before and action
    for parameter, card in zip(engine.shape.parameters[action.move], action.arguments, strict=True):
        if card is None or not is_public_card(action.move, parameter):
            continue
        own = [spot for spot in engine.shape.spots if spot.part.sort.of is parameter.sort.of]
        gains = {spot: _copies(spot, after, card) - _copies(spot, before, card) for spot in own}
        sources, targets = ([s for s in own if gains[s] * sign > 0] for sign in (-1, 1))
        if sources and not targets:  # It may have become a card of another class.
            others = (s for s in engine.shape.hidden if s not in gains and holds_cards(s.part))
            targets = [spot for spot in others if _size(spot, after) > _size(spot, before)]
        routes = {}
        for seat in before.seats if targets else ():
            source = next(
                (f"from `{s.name}` " for s in sources if not is_seen(s, before, seat)), ""
            )
            hidden = [one for one in targets if not is_seen(one, after, seat)]
            if not sources and hidden == targets:
                hidden = [one for one in hidden if is_dealt(action.move, one)]
            elif not source:
                continue
            is_told = any(
                seat in it.seats and _has(it.values, card) for it in event.journal.revealed
            )
            if hidden and not is_told and notice(engine, before, action, seat):
                routes[seat] = f"{source}to `{hidden[0].name}`"
        if routes:
            who = (
                f"Seats {listed(map(str, routes))} learn"
                if len(routes) > 1
                else f"Seat {min(routes)} learns"
            )
            name, route = parameter.name, routes[min(routes)]
            yield (
                f"{who} that {words(card)} goes {route}, out of sight, since the "
                f"parameter {name} is public. Make it a Secret[…] or, if the rules show the card, "
                f"call self.reveal({name})."
            )


def _copies(spot: Spot, game: Game, card: object) -> int:
    value = spot.value_in(game)
    return value.count(card) if isinstance(value, Zone) else value is card


def _size(spot: Spot, game: Game) -> int:
    value = spot.value_in(game)
    return len(value) if isinstance(value, Zone) else value is not None


def _has(value: object, card: object) -> bool:
    return any(_has(one, card) for one in value) if isinstance(value, tuple) else value is card
