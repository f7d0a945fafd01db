"""Properties that the toolkit writes about a game's fields."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.language.claims import ClaimKind
from verify.model.members import Move, Property
from verify.model.model import Model
from verify.model.source import generated
from verify.model.structure import Leaf, ListOf, RecordOf, Structure


class Writer:
    """Conditions are about `game`. Those of steps are about `before` and `game`."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._names: dict[str, object] = {}

    def name(self, constant: object) -> str:
        self._names[name := f"given{len(self._names)}"] = constant
        return name

    def somewhere(self, top: RecordOf, leaf: Leaf, condition: str) -> str:
        """Whether some cell or zone of a field meets the condition, as in `len(game{0}) > 0`."""
        [(path, loops)] = self._paths(top, leaf, "", "")
        return f"any({condition.format(path)}{loops})" if loops else f"({condition.format(path)})"

    def possible(
        self, condition: str, moves: Sequence[Move] = (), arguments: Sequence[str] = ()
    ) -> Property:
        """The move's `arguments` are called `argument0` and so on."""
        parameters = ["before"] * bool(moves) + ["game"]
        parameters += (f"argument{n}" for n in range(len(arguments)))
        text = f"def condition({', '.join(parameters)}): return {condition}"
        source = generated(text, self._names, self.model.game, self.model.where.line)
        claim = Property("condition", condition, ClaimKind.POSSIBLE, source)
        return replace(claim, moves=tuple(moves), arguments=tuple(arguments))

    def narrowed(self, goal: Property, condition: str) -> Property:
        """A goal that any writer has written, where this holds too."""
        (other := Writer(self.model))._names = goal.source.namespace
        return other.possible(f"({goal.text}) and {condition}", goal.moves, goal.arguments)

    def never(
        self, id: str, condition: str, moves: Sequence[Move] = (), arguments: Sequence[str] = ()
    ) -> Property:
        claim = self.possible(f"not ({condition})", moves, arguments)
        return replace(claim, id=id, kind=ClaimKind.ACROSS if moves else ClaimKind.ALWAYS)

    def _paths(
        self, part: Structure, leaf: Leaf, path: str, loops: str
    ) -> Iterator[tuple[str, str]]:
        if isinstance(part, RecordOf):
            for name, field in part.fields.items():
                yield from self._paths(field, leaf, f"{path}.{name}", loops)
        elif isinstance(part, ListOf) and part.name in leaf.name:
            at = f"at{path.count('[')}"
            keys = self.name(part.keys.of) if part.keys else f"range(len(game{path}))"
            yield from self._paths(part.item, leaf, f"{path}[{at}]", f"{loops} for {at} in {keys}")
        elif not isinstance(part, ListOf) and part.name == leaf.name:
            yield path, loops
