"""Drawing the table in a terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.color import Color, ColorParseError
from rich.console import RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from verify.engines.reference.engine import Engine
from verify.engines.reference.view import Area, Card, view
from verify.language.game import Game
from verify.model.structure import RowOf

_SHORT = 12


def draw(
    engine: Engine,
    state: Game,
    seat: int | None = None,
    *,
    in_full: bool = True,
    positions: Sequence[int] = (),
) -> RenderableType:
    """The model's `table` as a seat sees it; `in_full`, with the fields that it leaves out.

    `positions` number the cards of the one row that has as many, for a move that picks from them.
    """
    seen = view(engine.shape, state, seat)
    fields = engine.shape.structure.fields
    rows = [area for area in seen.areas if isinstance(fields.get(area.field), RowOf)]
    fitting = [area for area in rows if positions and len(area.cards or ()) == len(positions)]
    table = Table(box=box.ROUNDED, show_header=False, border_style="dim")
    table.add_column(style="bold", max_width=28, overflow="fold")
    table.add_column(overflow="fold")
    for line in seen.lines:
        for label, content in _rows(line):
            if [area.label for area in fitting] == [label]:
                cards = zip(positions, fitting[0].cards or (), strict=True)
                content = Text(" ").join(Text(f"{at}:") + _card(card) for at, card in cards)
            table.add_row(Text(label), content)
    table.add_section()
    for label, content in _rows([area for area in seen.status if area.cards or area.drawing]):
        table.add_row(Text(label), content)
    if in_full and (small := [area for area in seen.status if not (area.cards or area.drawing)]):
        facts = (f"{label}: {content.plain}" for label, content in _rows(small))
        table.add_row("", Text(" · ".join(facts), "dim"))
    # Scores may be worked out from hidden cards.
    if seat is None or state.ended():
        table.add_row("scores", Text(" | ".join(map(str, engine.scores(state)))))
    return table


def _rows(areas: Sequence[Area]) -> Iterator[tuple[str, Text]]:
    """One row for a record, and one for a field whose value is short for every seat."""
    records: dict[str, list[Area]] = {}
    for area in areas:
        records.setdefault(area.label.partition(": ")[0], []).append(area)
    fields: dict[str, dict[str, Text]] = {}
    for label, parts in records.items():
        shared = label.replace(f", seat {parts[0].owner}", "")
        fields.setdefault(shared, {})[label] = _record(parts) if parts[1:] else _content(parts[0])
    for shared, contents in fields.items():
        if len(contents) > 1 and all(
            len(one) < _SHORT and "\n" not in one for one in contents.values()
        ):
            yield shared, Text(" | ").join(contents.values())
        else:
            yield from contents.items()


def _record(parts: Sequence[Area]) -> Text:
    filled = (area for area in parts if area.cards != ())
    named = (Text.assemble((f"{a.label.partition(': ')[2]} ", "dim"), _content(a)) for a in filled)
    return Text("  ").join(named)


def _content(area: Area) -> Text:
    if area.cards is None:
        return Text(area.drawing or area.text)
    return Text(" ").join(map(_card, area.cards)) if area.cards else Text("–", "dim")


def _card(card: Card) -> Text:
    try:
        style = Style(color=Color.parse(card.tint or "default"), dim=card.face_down)
    except ColorParseError:
        # A terminal knows fewer colour names than CSS does.
        style = Style()
    name = f"({card.face})" if card.face_down else f"[{card.name}]"
    copies = f"×{card.copies}" if card.copies > 1 else ""
    # With dashes a card is spelled as in a move, and no line breaks inside it.
    return Text.assemble((name.replace(" ", "-"), style), copies)
