"""Drawing the table in a terminal."""

from collections.abc import Sequence

from rich import box
from rich.color import Color, ColorParseError
from rich.console import RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from verify.language.game import Game
from verify.reference.engine import Engine
from verify.reference.view import Area, Card, view

_SHORT = 12
_GLUE = "\u00a0"
"""A space at which no line breaks, so that a card stays in one piece."""


def draw(engine: Engine, state: Game, seat: int | None = None) -> RenderableType:
    """The model's `table` line by line, then the other fields. With a seat, as it sees them."""
    seen = view(engine.shape, state, seat)
    table = Table(box=box.ROUNDED, show_header=False, border_style="dim")
    table.add_column(style="bold", max_width=24, overflow="fold")
    table.add_column(overflow="fold")
    for line in seen.lines:
        for label, areas in _by_label(line).items():
            if areas[0].cards is None and max(len(area.text) for area in areas) < _SHORT:
                table.add_row(Text(label), Text(_values(areas)))
            else:
                for area in areas:
                    table.add_row(Text(area.label), _content(area))
    table.add_section()
    for area in seen.status:
        if area.cards:
            table.add_row(Text(area.label), _content(area))
    if facts := _facts([area for area in seen.status if not area.cards]):
        table.add_row("", facts)
    # Scores may be worked out from hidden cards.
    if seat is None or state.ended():
        table.add_row("scores", Text(" | ".join(map(str, engine.scores(state)))))
    return table


def _content(area: Area) -> Text:
    if area.cards is None:
        return Text(area.text)
    return Text(" ").join(map(_card, area.cards)) if area.cards else Text("–", "dim")


def _by_label(areas: Sequence[Area]) -> dict[str, list[Area]]:
    """The areas of all seats under one name."""
    groups: dict[str, list[Area]] = {}
    for area in areas:
        groups.setdefault(area.label.replace(f", seat {area.owner}", ""), []).append(area)
    return groups


def _values(areas: Sequence[Area]) -> str:
    return " | ".join(map(str, areas))


def _facts(areas: Sequence[Area]) -> Text:
    facts = (f"{label}: {_values(group)}" for label, group in _by_label(areas).items())
    return Text(" · ".join(f.replace(" ", _GLUE) if len(f) < 40 else f for f in facts), "dim")


def _card(card: Card) -> Text:
    try:
        style = Style(color=Color.parse(card.tint or "default"), dim=card.face_down)
    except ColorParseError:
        # A terminal knows fewer colour names than CSS does.
        style = Style()
    name = f"({card.face})" if card.face_down else f"[{card.name}]"
    copies = f"×{card.copies}" if card.copies > 1 else ""
    return Text.assemble((name.replace(" ", _GLUE), style), copies)
