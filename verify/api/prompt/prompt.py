"""The commands of the prompt. Each `do_NAME` is one, and its docstring is its help."""

import os
import re
import shlex
from collections.abc import Callable, Iterable
from pathlib import Path

from verify.api.prompt.screen import MOST_SHOWN, Screen
from verify.api.traces import save_trace
from verify.conformance.judge import judge
from verify.conformance.log import read_log_of
from verify.engines.reference.narration import citation, sentence
from verify.engines.reference.playout import MOST_MOVES
from verify.engines.reference.refusals import why_not_for
from verify.language.faults import Fault
from verify.language.names import summary
from verify.model.actions import Action
from verify.model.choice import SetupChoice
from verify.model.workspace import Workspace
from verify.players.bots import name_of
from verify.players.marks import words_of
from verify.players.spelling import MOST_CHARACTERS, is_part_of, meanings, read_move
from verify.results import trace_file
from verify.results.trace import Step
from verify.support.errors import VerifyError, look_up, suggestion
from verify.support.files import write_new

Search = Callable[[str, list[str], str, Path], None]
"""Runs `find` or `odds` with these arguments, on a game from the end of a trace file."""


class Prompt:
    def __init__(
        self,
        screen: Screen,
        workspace: Workspace,
        search: Search,
        replay_hint: Callable[[Path], str],
    ) -> None:
        self.screen, self.session = screen, screen.session
        self.workspace, self.search, self.replay_hint = workspace, search, replay_hint
        self.is_done = False
        names = (name for name in vars(Prompt) if name.startswith("do_"))
        self.commands: dict[str, Callable[[str], None]] = {n[3:]: getattr(self, n) for n in names}

    def run(self, lines: Iterable[str]) -> None:
        self._guarded(self._begin)
        for line in lines:
            self._guarded(self._enter, line.strip())
            if self.is_done:
                return

    @property
    def label(self) -> str:
        try:
            mover = self.session.mover
        except Fault:
            return "stuck> "
        if self.session.over:
            return "over> "
        return "chance> " if mover is None else f"seat {mover}> "

    def do_moves(self, start: str) -> None:
        """[START]: all legal moves, or those that start so. Play one by name or number."""
        wanted, offered = words_of(start), self.session.offered
        fitting = [c for c in offered if words_of(str(Step.of(c.action)))[: len(wanted)] == wanted]
        if offered and not fitting:
            raise VerifyError(f"No legal move starts with '{start}'.")
        self.screen.moves(fitting)

    def do_table(self, _: str) -> None:
        """: draw the table, with the fields that it otherwise leaves out."""
        self.screen.position(in_full=True)

    def do_why(self, move: str) -> None:
        """MOVE: the guard and the clause that forbid a move."""
        if not move:
            raise VerifyError("Name a move after `why`.")
        action = read_move(self.session.engine.shape, move)
        if not self._explain_refusal(action):
            self.screen.say(f"'{Step.of(action)}' is legal.")
            for clause in action.move.cites:
                self.screen.say(citation(clause), indent=2)

    def do_hint(self, name: str) -> None:
        """[POLICY]: the moves that the bots' policy rates highest, or another, as `learned`."""
        if not self.session.offered or self.session.mover is None:
            raise VerifyError("There is no decision for you to make.")
        player = self.session.named(name.lower()) if name else self.session.player
        self.screen.say(f"The policy {name_of(player)} would pick among:")
        self.screen.moves(self.session.liked(player), MOST_SHOWN)

    def do_roll(self, how: str) -> None:
        """[always|ask]: leave chance to luck, up to the next decision or always; or ask again."""
        if how:
            self.session.rolls = look_up("word", how.lower(), {"always": True, "ask": False})
        elif self.session.over or self.session.mover is not None:
            raise VerifyError("This is no chance move.")
        self._play_on(rolls=not how)

    def do_auto(self, count: str) -> None:
        """[N|all]: let the bots' policy and luck make the next move, N of them, or all."""
        moves = MOST_MOVES if count.lower() == "all" else _count(count or "1")
        for _ in range(min(moves, MOST_MOVES)):
            if self.session.over:
                break
            self._make(self.session.suggest())
        self._play_on()

    def do_undo(self, how: str) -> None:
        """[anyway]: take back your last move, and all that followed."""
        anyway = bool(how) and look_up("word", how.lower(), {"anyway": True})
        gone = self.session.take_back(anyway)
        self.screen.say("Taken back:")
        for number, events in enumerate(gone, len(self.session.events)):
            self.screen.step(number, events)
        self.screen.position()

    def do_view(self, who: str) -> None:
        """SEAT|all: play as one seat against bots, or with every card face up."""
        seat = None if who.lower() == "all" else _count(who)
        self.session.engine.shape.require_seat(seat)
        self.session.seat = seat
        self._play_on()

    def do_story(self, _: str) -> None:
        """: the game so far."""
        for number in range(len(self.session.events)):
            self.screen.step(number)

    def do_questions(self, _: str) -> None:
        """: where each other reading would first have changed this game."""
        if not self.session.over:
            self._require_open_table("questions")
        if not self.screen.questions(range(len(self.session.events)), afresh=True):
            self.screen.say("No question has arisen.")

    def do_find(self, goal: str) -> None:
        """EXPR|--ending ID: a way from here to there, as `verify find` gives it."""
        self._search("find", goal)

    def do_odds(self, goal: str) -> None:
        """EXPR|--ending ID: how likely that is from here, as `verify odds` gives it."""
        self._search("odds", goal)

    def do_save(self, name: str) -> None:
        """FILE: write the game to a new trace file, hidden cards included."""
        write_new(_path(name), trace_file.dumps(self.session.trace))
        self.screen.say(f"Saved {self.session.steps} steps to {_path(name)}.")

    def do_load(self, name: str) -> None:
        """FILE: go on from the end of a trace or a log."""
        path, engine = _path(name), self.session.engine
        loaded = judge(read_log_of(engine.model, path, SetupChoice()))
        if loaded.problem:
            raise VerifyError(f"{path} does not replay. See why with: {self.replay_hint(path)}")
        self.session.resume(loaded.run)
        self.screen.say(" ".join([f"Loaded {self.session.steps} steps.", *loaded.run.notes]))
        self._play_on()

    def do_help(self, _: str) -> None:
        """: this list."""
        rows = []
        for name, command in self.commands.items():
            arguments, _, text = summary(command).partition(": ")
            rows.append((f"{name} {arguments}", sentence(text)))
        self.screen.grid(rows, ("cyan", ""))
        self.screen.say("Tab completes. If a move has a command's name, /NAME is the command.")

    def do_quit(self, _: str) -> None:
        """: leave, as Ctrl-D does."""
        self.is_done = True

    def _guarded(self, work: Callable[..., None], *arguments: str) -> None:
        try:
            work(*arguments)
        except VerifyError as error:
            self.screen.say(error, "red")
        except Fault as fault:
            # The message may name a hidden card.
            what = fault if self.session.seat is None else fault.kind.value
            self.screen.say(f"The game breaks down: {what}. Run `verify check`.", "red")
        except KeyboardInterrupt:
            self.screen.say("Interrupted.", "red")

    def _begin(self) -> None:
        engine, seat = self.session.engine, self.session.seat
        you = "Every card is face up" if seat is None else f"You are seat {seat}"
        self.screen.say(f"{engine.model.title}, {engine.shape.players} players. {you}.", "bold")
        self.screen.say("Type a move or its number, or `help`.")
        self._tell(self.session.steps)
        self._play_on()

    def _enter(self, line: str) -> None:
        name, rest = [*line.removeprefix("/").split(None, 1), "", ""][:2]
        offered = () if name.lower() in self.commands else self.session.offered
        shape = self.session.engine.shape
        if not line:
            if offered and (self.session.mover is None or len(offered) == 1):
                self._make(self.session.suggest())
                self._play_on(rolls=True)
        elif line.isdecimal():
            if not 1 <= _count(line) <= len(offered):
                raise VerifyError(f"No move has the number {line}. `moves` lists them.")
            self._play(offered[int(line) - 1].action)
        elif line[0] != "/" and meanings(shape, line[:MOST_CHARACTERS]):
            self._play(read_move(shape, line))
        elif name.lower() in self.commands:
            self.commands[name.lower()](rest)
        elif line[0] != "/" and any(
            words_of(name)[:1] == words_of(move)[:1] for move in shape.model.moves
        ):
            self._play(self._completed(line))
        else:
            hint = suggestion(name.lower(), [*self.commands, *shape.model.moves])
            raise VerifyError(f"'{name[:100]}' is no move or command. {hint}")

    def _completed(self, line: str) -> Action:
        """The one legal move that has the typed words in it, in their order."""
        fitting = [one for one in self.session.offered if is_part_of(line, one.action)]
        if fitting[1:]:
            self.screen.moves(fitting, MOST_SHOWN)
            raise VerifyError(f"'{line[:100]}' fits {len(fitting)} legal moves. Pick one.")
        return fitting[0].action if fitting else read_move(self.session.engine.shape, line)

    def _play(self, action: Action) -> None:
        if not self._explain_refusal(action):
            self._make(action)
            self._play_on()

    def _explain_refusal(self, action: Action) -> bool:
        session = self.session
        if not session.offered and not session.over:
            raise VerifyError("It is not your move.")
        if refusal := why_not_for(session.engine, session.state, action, session.seat):
            self.screen.say(sentence(f"'{Step.of(action)}' is illegal: {refusal.reason}"), "red")
            for clause in refusal.clauses:
                self.screen.say(citation(clause), indent=2)
            if refusal.where:
                text = self.workspace.files.get(refusal.where.file, "")
                code = "".join(text.split("\n")[refusal.where.line - 1 : refusal.where.line])
                self.screen.say(f"{refusal.where}: {code.strip()}", "dim", 2)
        return refusal is not None

    def _make(self, action: Action) -> None:
        self.session.make(action)
        self._tell(self.session.steps)

    def _tell(self, number: int) -> None:
        session = self.session
        self.screen.step(number)
        # That a question arises can depend on hidden cards, so a seat hears of it afterwards.
        if session.seat is None or not session.has_secrets:
            self.screen.questions([number])
        elif session.over:
            self.screen.count_questions()

    def _play_on(self, rolls: bool = False) -> None:
        """Make the moves of bots and luck, then show where that leads."""
        session = self.session
        for _ in range(MOST_MOVES):
            is_rolled = rolls and session.mover is None
            if session.over or (session.is_by_hand(session.state) and not is_rolled):
                break
            self._make(session.suggest())
        self.screen.position()

    def _search(self, command: str, goal: str) -> None:
        self._require_open_table(command)
        expression, *options = re.split(r"(?:^|\s)(?=--[a-z])", goal, maxsplit=1)
        try:
            arguments = shlex.split("".join(options))
        except ValueError as error:
            raise VerifyError(f"Cannot read the options: {error}.") from error
        if expression:
            # The space keeps a leading minus from being read as an option.
            arguments.insert(0, " " + expression.strip("'\" "))
        trace = self.session.trace
        self.search(command, arguments, trace.game, save_trace(trace, "play"))

    def _require_open_table(self, command: str) -> None:
        if self.session.seat is not None and self.session.has_secrets:
            raise VerifyError(f"`{command}` looks at hidden cards. `view all` turns them face up.")


def _count(word: str) -> int:
    if not word.isdecimal() or len(word) > 9:
        raise VerifyError(f"'{word[:100]}' is not a number that fits here. See `help`.")
    return int(word)


def _path(name: str) -> Path:
    if not name.strip("'\"./") or not name.isprintable():
        raise VerifyError("Name a file.")
    return Path(os.path.expanduser(name.strip("'\"")))
