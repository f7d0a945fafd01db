"""A game as a pytest test. The tests that users have stored import `replay_log` from here."""

import os
from pathlib import Path

from verify.conformance.judge import Judgement, judge
from verify.conformance.log import plain_text, read_log
from verify.engines.reference.replay import actions_in
from verify.model.workspace import Workspace

_TEST = '''\
"""A regression test, written by `verify replay --test`."""

{imports}from verify.logs import replay_log

{workspace}LOG = """
{log}"""


def test_{name}():
    game = replay_log(LOG{argument})
{checks}
'''


def replay_log(text: str, workspace: Path | None = None) -> Judgement:
    """Replay a log or a trace, given as text. Without a workspace it is of a bundled game."""
    games = Workspace.at(workspace) if workspace else Workspace.bundled()
    return judge(read_log(text, "the log", games))


def regression_test(game: Judgement, workspace: Workspace, path: Path) -> str:
    """The text of a test file that is to be stored at `path`."""
    run = game.run
    # A step of a stale trace that names no move is any text, and has no place in a program.
    moves = len(actions_in(run.engine.shape, run.trace)[0])
    is_refused = bool(game.problem and game.problem.kind == "move" and game.problem.step <= moves)
    steps = run.trace.steps[: len(run.actions) + is_refused]
    imports = root = argument = ""
    if workspace.root != Workspace.bundled().root:
        relative = Path(os.path.relpath(workspace.root, path.resolve().parent)).as_posix()
        imports, argument = "from pathlib import Path\n\n", ", WORKSPACE"
        root = f"WORKSPACE = Path(__file__).parent / {relative!r}\n"
    return _TEST.format(
        imports=imports,
        workspace=root,
        log=plain_text(game.log.model, run.engine.setup, steps),
        name=f"{game.log.model.id.replace('-', '_')}_replays",
        argument=argument,
        checks="\n".join(f"    {line}" for line in _checks(game, is_refused)),
    )


def _checks(game: Judgement, is_refused: bool) -> list[str]:
    if broken := game.broken:
        return [
            f"# When this was written, the game broke {', '.join(broken)}.",
            "# A mended model may forbid one of its moves, so they need not all stay legal.",
            "assert game.broken == {}",
        ]
    if is_refused and game.problem:
        return [f'assert (game.problem.kind, game.problem.step) == ("move", {game.problem.step})']
    ending = f'== "{game.ending}"' if game.ending else "is None"
    return [
        "assert game.problem is None",
        "assert game.broken == {}",
        f"assert game.ending {ending}",
        f"assert game.scores == {game.scores}",
        f"assert game.winners == {game.winners}",
    ]
