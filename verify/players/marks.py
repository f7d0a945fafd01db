"""What stands between the words of a move. A mark is ignored only where it can mean nothing."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from verify.language.names import MINUS, plain_forms
from verify.support.errors import VerifyError

Words = tuple[str, ...]
_WORD = re.compile(rf"({MINUS.pattern}\d+|[^\W_]+)")
# Quotes and stars go in pairs. One alone may be part of a name, as in R' and A*.
_QUOTED = re.compile(r"""(?<![^\W_])(['"`]|\*\*?)(?=\S)(.+?)(?<=\S)\1(?![^\W_])""")
_BRACKETS = r"\s_()\[\]{}"
_APART = rf"[{_BRACKETS},;]*"
_LINK = r"(?:[-=]*>|→|-+|\.+|[/\\|:=&@·•*+'])"
_START = re.compile(rf"[{_BRACKETS}]*")
_SEPARATOR = re.compile(_APART)
# After a word and not before the next one, a sign would belong to the word: B- and A+.
_JOINT = re.compile(rf"{_APART}(?:(?<=\s){_LINK}(?=\s)|\.+|[:|/=@→]|-+>|=>)?{_APART}|{_LINK}")
_END = re.compile(rf"{_APART}\.?{_APART}")


class Spelt(NamedTuple):
    """A text taken apart. `gaps[n]` stands before `words[n]`, and the last gap after them all."""

    words: Words
    gaps: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> "Spelt":
        plain = re.sub(r"<(\w[^<>]*\w|\w)>", r"(\1)", plain_forms(text).lower())
        parts = _WORD.split(_QUOTED.sub(r"(\2)", plain))
        return cls(tuple(parts[1::2]), tuple(parts[::2]))

    def require_harmless(self, at: int, own: str = "", is_number: bool = False) -> None:
        """Refuse a gap that may mean something. `own` has the marks that the names there hold."""
        gap = "".join(mark for mark in self.gaps[at] if mark.isspace() or mark not in own)
        before, after = ("", *self.words)[at], (*self.words, "")[at]
        if is_number and after.isdecimal():
            gap = re.sub(r"\+$| \+ ", " ", gap)
        if before[-1:].isalpha():
            gap = re.sub(r"^(?:!+|\.{2,}$)", " ", gap)
        form = _START if not before else _JOINT if after else _END
        is_fraction = after[:1].isdigit() and gap.endswith(".") and gap != "."
        if is_fraction or not form.fullmatch(gap) or "+" in gap or _has_control(gap):
            marks = [m for m in gap if _has_control(m) or not _SEPARATOR.fullmatch(m)] or gap
            odd = next((m for m in marks if not re.fullmatch(_LINK, m)), marks[0])
            raise unreadable(odd, "Take it out, or write what it stands for in words.")

    def is_apart(self, at: int) -> bool:
        """Whether only spaces, commas and brackets stand there."""
        return bool(_SEPARATOR.fullmatch(self.gaps[at])) and not _has_control(self.gaps[at])

    def require_unsigned(self, at: int) -> None:
        """For a number that may be negative."""
        number = self.words[at]
        if number.isdecimal() and int(number) and re.search(r"-(?!-*>)", self.gaps[at]):
            fix = f"Write ' -{number}' or ' {number}'."
            raise VerifyError(f"The '-' before {number} may or may not be a minus sign. {fix}")

    def require_list(self, places: Sequence[int]) -> None:
        """For the gaps among the numbers of a subset, where 1-4 may be two numbers or four."""
        links = {self.gaps[at].strip() for at in places}
        if places[1:] and len(links) == 1 and links <= set("-/|."):
            return
        for at in places:
            link, low, high = self.gaps[at].strip(), self.words[at - 1], self.words[at]
            if _SEPARATOR.fullmatch(re.sub("[&+]", "", link)) or not low[-1].isdigit():
                continue
            if not high[-1].isdigit() or (link == "-" and int(high) - int(low) == 1):
                continue
            fix = f"List each number, with commas between them: {low},{high} is just these two."
            raise VerifyError(f"'{low}{self.gaps[at]}{high}' can be read in several ways. {fix}")


def words_of(text: str) -> Words:
    """For looking things up. What is read this way must have its gaps checked too."""
    return Spelt.of(text).words


def read_name(text: str) -> str:
    """The id that a heading or a claim spells."""
    spelt = Spelt.of(text)
    for at in range(len(spelt.gaps)):
        spelt.require_harmless(at)
    return "-".join(spelt.words)


def read_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        fix = "Write digits, with any minus sign right before them, and commas between numbers."
        raise VerifyError(f"'{text.strip()}' is not a whole number. {fix}") from None


def read_numbers(text: str, expected: int | None = None) -> list[int]:
    """A comma before three digits parts two numbers only if that gives the `expected` count."""
    numbers = [read_number(word) for word in text.replace(",", " ").split() or [""]]
    for grouped in re.finditer(r"\d+,(\d{3})\b", text):
        if grouped[1][0] == "0" or expected not in (None, len(numbers)):
            fix = "Write one without the comma, or two with a space after it."
            raise VerifyError(f"'{grouped[0]}' could be one number or two. {fix}")
    return numbers


def unreadable(mark: str, fix: str) -> VerifyError:
    code = f"U+{ord(mark):04X} {unicodedata.name(mark, '')}".strip()
    shown = f"'{mark}' ({code})" if mark.isprintable() else code
    return VerifyError(f"The character {shown} may change the meaning here. {fix}")


def _has_control(gap: str) -> bool:
    return not gap.replace("\t", " ").isprintable()
