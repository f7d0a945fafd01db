"""The games of a run as a JSON file, with the answer that is expected after each move."""

import functools
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from verify.conformance.live.adapters.adapter import Responder
from verify.conformance.live.departures import mover_of
from verify.conformance.live.protocol import new_game
from verify.conformance.live.tester import Record, Tester
from verify.engines.reference.engine import Engine
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.trace import Step

MARK = '"suite": "rules-verify"'
_spelt = functools.lru_cache(maxsize=2**16)(lambda action: str(Step.of(action)))


class ModelEdition:
    """The model, as a program that plays one reading. Its views are empty."""

    def __init__(
        self,
        model: Model,
        readings: Mapping[str, str],
        players: int,
        settings: Mapping[str, int],
        unknowns: Mapping[str, Sequence[int]],
    ) -> None:
        values = {id: tuple(one) for id, one in unknowns.items()}
        self.engine = Engine(
            model, Setup(players, settings, values, {**model.baseline, **readings})
        )
        self._arrive(self.engine.start)

    def legal(self) -> list[str]:
        return list(self._actions)

    def play(self, move: str) -> None:
        self._arrive(lambda: self.engine.apply(self.state, self._actions[move]))

    def mover(self) -> int | str:
        return mover_of(self.engine, self.state, self._choices)

    def weights(self) -> list[int]:
        return [int(choice.weight) for choice in self._choices]

    def scores(self) -> list[int]:
        return self.engine.scores(self.state)

    def view(self, seat: int) -> object:
        return None

    def winners(self) -> list[int]:
        return self.engine.winners(self.state)

    def ending(self) -> str | None:
        return self.engine.ending(self.state)

    def _arrive(self, step: Callable[[], Any]) -> None:
        self.state = step()
        self._choices = self.engine.legal(self.state)
        self._actions: dict[str, Action] = {_spelt(one.action): one.action for one in self._choices}


def dumps(tester: Tester) -> str:
    """One step a line, so that it reads and diffs well."""
    model, readings = tester.model, tester.lockstep.first(tester.readings)
    head = {"suite": "rules-verify", "format": 1, "game": model.id, "readings": readings}
    responder = Responder(functools.partial(ModelEdition, model, readings))
    games = ",\n".join(_game(responder, one) for one in tester.games)
    pairs = ",\n".join(f"    {json.dumps(one._asdict())}" for one in tester.pairs if one.steps[1:])
    lines = "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    return f'{{\n{lines}  "games": [\n{games}\n  ],\n  "alike": [\n{pairs}\n  ]\n}}\n'


def _game(responder: Responder, game: Record) -> str:
    steps = []
    for request in ({"new": new_game(game.setup)}, *({"play": _spelt(it)} for it in game.actions)):
        state = json.loads(responder.answer(json.dumps(request)))
        del state["views"]
        steps.append(f"      {json.dumps({'send': request, 'expect': state})}")
    return f'    {{"why": {json.dumps(game.why)}, "steps": [\n' + ",\n".join(steps) + "\n    ]}"
