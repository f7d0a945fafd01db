"""Running a game's files to get its model."""

import inspect
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from verify.language.declared import noting_declarations
from verify.language.game import Game, TeamGame
from verify.language.policies import Policy
from verify.model.annotations import is_kind_class
from verify.model.answers import settle_answers
from verify.model.data import Data, noting_reads
from verify.model.declarations import Declarations, refuse_slips
from verify.model.digest import digest_of_code
from verify.model.importing import import_module, imports_from
from verify.model.members import is_property
from verify.model.model import Model
from verify.model.neighbours import fresh_neighbours
from verify.model.paths import game_modules, is_of, property_modules
from verify.support.errors import Location, ModelError, VerifyError
from verify.support.hashes import digest, digest_of_file


@dataclass(frozen=True)
class Loaded:
    model: Model
    texts: Mapping[str, str]
    """Of the files that were run."""
    data: Data
    constants: str
    """A hash of all that the code refers to, from files, other modules or the environment."""
    rules: object = None
    """What that hash starts from, apart from the properties."""
    properties: object = None


def load(root: Path, files: Mapping[str, str], game: str) -> Loaded:
    loaded, declarations = _run(root, files, game)
    leftovers = declarations.leftovers()
    for other in game_modules(files):
        if leftovers and other != game:
            try:
                used = _run(root, files, other)[1].used
            except VerifyError:
                # That game fails by itself, and once mended it may use what is shared.
                used = {one for one in leftovers if not is_of(one.file, declarations.module)}
            leftovers = {where: one for where, one in leftovers.items() if where not in used}
    for error in leftovers.values():
        raise error
    return loaded


def data_digests(data: Data) -> dict[str, str]:
    return {name: digest_of_file(one) for name, one in data.items() if one is not None}


def _run(root: Path, files: Mapping[str, str], game: str) -> tuple[Loaded, Declarations]:
    name, root = game_modules(files)[game], root.absolute()
    refuse_slips(files, name)
    with (
        imports_from(root, files) as finder,
        fresh_neighbours(root, finder) as read_by_imports,
        noting_reads(root, read_by_imports) as data,
        noting_declarations() as declared,
    ):
        rules = import_module(f"models.{name}")
        game_class = _game_in(rules)
        answers = settle_answers((game_class, _kind_classes(finder.modules.values())))
        fingerprint = digest(data_digests(data) | finder.texts)
        modules = [*map(import_module, property_modules(files, name)), rules]
        claims = [one for module in modules for one in vars(module).values() if is_property(one)]
        policies = [one for one in vars(rules).values() if isinstance(one, Policy)]
        answers += settle_answers((claims, policies, _kind_classes(finder.modules.values())))
        model = Model(game_class, claims, policies, id=game, fingerprint=fingerprint)
        # A size may come from a file too. If it fails, it does so again when it is needed.
        with suppress(Exception):
            model.setup()
    declarations = Declarations(files, name, model, finder.modules, declared)
    declarations.refuse_losses()
    constants = digest_of_code((game_class, claims, policies, modules, answers), root)
    parts = (game_class, policies, rules, answers), (claims, modules)
    return Loaded(model, finder.texts, data, constants, *parts), declarations


def _kind_classes(modules: Iterable[ModuleType]) -> list[object]:
    """Also those that only an annotation names."""
    return [one for module in modules for one in vars(module).values() if is_kind_class(one)]


def _game_in(rules: ModuleType) -> type[Game]:
    found = vars(rules).values()
    classes = {one for one in found if inspect.isclass(one) and issubclass(one, Game)}
    classes -= {Game, TeamGame}
    games = [one for one in classes if not any(one in other.__mro__[1:] for other in classes)]
    if len(games) != 1:
        reason = f"{rules.__name__} holds {len(games)} subclasses of Game, not one"
        fix = "define or import exactly one there. Start a shared module's name with _."
        raise ModelError(Location.within(vars(rules), vars(rules)["__file__"], 1), reason, fix)
    return games[0]
