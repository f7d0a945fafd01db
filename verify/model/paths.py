"""Which game each file of a workspace belongs to, going by its path."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from verify.language.names import kebab
from verify.support.errors import Location, ModelError, suggestion

PACKAGES = ("models", "properties")
WITNESSES = "properties/witnesses/"


def owner(path: str) -> str | None:
    """The id of the game that a path names; None if it is shared."""
    name = path.removeprefix(WITNESSES).removeprefix("properties/").removeprefix("models/")
    name = name.partition("/")[0].lstrip(".#")
    if not path.startswith(("models/", "properties/")) or name.startswith("_"):
        return None
    return kebab(name.partition(".")[0]) or None


def game_modules(paths: Iterable[str]) -> dict[str, str]:
    """The name of each game's module, by the game's id."""
    entries = (path.split("/")[1] for path in paths if path.startswith("models/"))
    names = {entry.removesuffix(".py") for entry in entries}
    return {kebab(name): name for name in sorted(names) if not name.startswith("_")}


def property_modules(files: Iterable[str], module: str) -> Iterator[str]:
    """Every one of the game's, so that no property goes unchecked for want of an import."""
    for path in sorted(files, key=lambda path: path.replace("__init__", "")):
        parts = _parts(path)
        if path.endswith(".py") and parts[:2] == ["properties", module]:
            yield ".".join(parts)


def is_of(path: str, module: str) -> bool:
    """Whether a Python file is part of the game with this module."""
    return _parts(path)[1:2] == [module]


def refuse_misplaced(files: Collection[str], strays: Mapping[str, ModelError], game: str) -> None:
    """A file that would be passed over stops its own game, or all games if it names none."""
    modules = game_modules(files)
    for path, error in (*strays.items(), *_misplaced(files, modules)):
        named = owner(path)
        if named in (game, None) or not (named in modules or path.startswith("models/")):
            raise error
    if "." in modules[game]:
        reason = f"models/{modules[game]}: Python cannot import a name with a dot in it"
        raise ModelError(None, reason, "rename it, or move it out of models/ if it is a backup.")


def _misplaced(
    files: Collection[str], modules: Mapping[str, str]
) -> Iterator[tuple[str, ModelError]]:
    folders = {path[:at] for path in files for at, sign in enumerate(path) if sign == "/"}
    for path in files:
        package, *parts = _parts(path)
        name, stem = parts[0] if parts else "_", path.removesuffix(".py")
        if not path.endswith(".py"):
            if path.startswith(WITNESSES) and parts[1] not in modules:
                reason = f"there is no game {parts[1]}"
                fix = f"name its folder by the game's id. {suggestion(parts[1], modules)}"
            else:
                continue
        elif stem in folders:
            reason = f"the folder {stem}/ has the same name, so Python would skip this file"
            fix = "move the file into the folder."
        elif name.startswith("_"):
            continue
        elif package == "models" and modules[kebab(name)] != name:
            reason = f"this and models/{modules[kebab(name)]} are both the game {kebab(name)}"
            fix = "rename or remove one."
        elif package == "properties" and name not in modules.values():
            reason, nearest = f"there is no game {name}", suggestion(name, modules.values())
            fix = f"name it like its model, or start a shared module's name with _. {nearest}"
        elif package == "properties" and "." in stem:
            reason = "Python cannot import a name with a dot in it"
            fix = "rename it, or move it out of properties/ if it is a backup."
        else:
            continue
        yield path, ModelError(Location(path, 1), reason, fix)


def _parts(path: str) -> list[str]:
    return path.removesuffix(".py").removesuffix("/__init__").split("/")
