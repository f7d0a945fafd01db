"""Where the prompt's lines come from: a terminal, or a pipe."""

from collections.abc import Iterable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from verify.play.prompt import Prompt


class _Lines(Completer):
    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        """Completes a word at a time, so that a move with several arguments has a short menu."""
        typed = document.text_before_cursor.lstrip()
        start = typed.rfind(" ") + 1
        words = (line[start:].partition(" ") for line in self.prompt.completions(typed))
        for word in dict.fromkeys(word + space for word, space, _ in words):
            yield Completion(word, start - len(typed))


def typed_lines(prompt: Prompt) -> Iterator[str]:
    terminal: PromptSession[str] = PromptSession(
        completer=_Lines(prompt), complete_while_typing=False, reserve_space_for_menu=4
    )
    while True:
        try:
            yield terminal.prompt(prompt.label)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def piped_lines(prompt: Prompt, stream: Iterable[str]) -> Iterator[str]:
    """Echoes each line, so that the output reads like a session. Skips blanks and comments."""
    for line in stream:
        if (content := line.strip()) and not content.startswith("#"):
            prompt.screen.say(prompt.label + content, "bold")
            yield content
