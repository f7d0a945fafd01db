"""A folder of the games in which a program has failed, which are played first the next time."""

import hashlib
from pathlib import Path

from verify.results import trace_file
from verify.results.trace import Trace
from verify.support.errors import VerifyError
from verify.support.files import write_atomically

_TWIN = ".twin.json"


def store(folder: Path, kind: str, trace: Trace, twin: Trace | None) -> tuple[Path, Path | None]:
    """The names follow from the contents, so no other file is overwritten."""
    texts = [trace_file.dumps(one) for one in (trace, twin) if one]
    stem = f"{trace.game}-{kind}-{hashlib.sha256(''.join(texts).encode()).hexdigest()[:8]}"
    paths = folder / f"{stem}.json", folder / f"{stem}{_TWIN}"
    for path, text in zip(paths, texts, strict=False):
        if not path.exists():
            write_atomically(path, text)
    return paths[0], paths[1] if twin else None


def stored(folder: Path, game: str, notes: list[str]) -> list[list[Trace]]:
    """The shortest first, each after its twin. What cannot be read gets a note."""
    failures = []
    for path in sorted(folder.glob("*.json")):
        twin = path.with_name(path.stem + _TWIN)
        try:
            traces = [trace_file.read(one) for one in (twin, path) if one.is_file()]
        except VerifyError as error:
            notes.append(f"A stored game was left out: {error}")
            continue
        if traces and not path.name.endswith(_TWIN) and all(one.game == game for one in traces):
            failures.append(traces)
    return sorted(failures, key=lambda traces: len(traces[-1].steps))
