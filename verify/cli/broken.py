"""Telling of the games that a command could not load or check."""

from collections.abc import Mapping

from verify.cli.output import complain
from verify.support.errors import VerifyError


def as_json(broken: Mapping[str, VerifyError]) -> dict[str, object]:
    """No key if no game is broken."""
    each = [{"game": game, "error": str(error)} for game, error in broken.items()]
    return {"error": "\n".join(_messages(broken)), "broken": each} if broken else {}


def tell(broken: Mapping[str, VerifyError]) -> None:
    for message in _messages(broken):
        complain(f"Error: {message}")


def _messages(broken: Mapping[str, VerifyError]) -> list[str]:
    """One shared file may break every game."""
    return list(dict.fromkeys(map(str, broken.values())))
