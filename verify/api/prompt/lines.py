"""Where the prompt's lines come from: a terminal, or a pipe."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from verify.api.prompt.prompt import Prompt
from verify.language.faults import Fault
from verify.language.moves import MoveKind
from verify.results.trace import Step


def completions(prompt: Prompt, typed: str) -> Iterator[str]:
    """What the last word can become. A word at a time keeps the menu of a long move short."""
    session = prompt.session
    if typed.startswith("why "):
        moves = session.engine.model.moves.values()
        lines = [f"why {move.id}" for move in moves if move.kind is not MoveKind.AUTOMATIC]
    else:
        lines = list(prompt.commands)
        with suppress(Fault):
            lines[:0] = (str(Step.of(choice.action)) for choice in session.offered)
    start = typed.rfind(" ") + 1
    words = (line[start:].partition(" ") for line in lines if line.startswith(typed))
    yield from dict.fromkeys(word + space for word, space, _ in words)


class _Lines(Completer):
    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor.lstrip().lower()
        for word in completions(self.prompt, typed):
            yield Completion(word, -len(typed.rpartition(" ")[2]))


def typed_lines(prompt: Prompt, is_terminal: bool = True) -> Iterator[str]:
    read: Callable[[str], str] = input  # A notebook has no terminal, but answers this.
    if is_terminal:
        read = PromptSession[str](
            completer=_Lines(prompt), complete_while_typing=False, reserve_space_for_menu=4
        ).prompt
    while True:
        try:
            yield read(prompt.label)
        except KeyboardInterrupt:
            if not is_terminal:
                raise
        except EOFError:
            return


def piped_lines(prompt: Prompt, stream: Iterable[str]) -> Iterator[str]:
    """Echoes each line, so that the output reads like a session. Skips blanks and comments."""
    for line in stream:
        if (content := line.strip()) and not content.startswith("#"):
            prompt.screen.say(prompt.label + content, "bold")
            yield content
