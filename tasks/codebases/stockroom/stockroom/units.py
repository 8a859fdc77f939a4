"""Conversion between packs and pieces."""

from collections.abc import Mapping
from fractions import Fraction

from .errors import BadInput

PIECE = "each"


def unit_name(text: str) -> str:
    return text.strip().lower()


def parse_packs(text: str) -> list[tuple[str, int]]:
    """Read a list such as ``box=12;case=144``."""
    packs = []
    for part in filter(str.strip, text.split(";")):
        name, _, size = part.partition("=")
        if not name.strip() or not size.strip().isdecimal():
            raise BadInput(f"write a pack like box=12, not {part!r}")
        packs.append((name, int(size)))
    return packs


def to_pieces(amount: int | str, unit: str, packs: Mapping[str, int]) -> int:
    """Part of a pack is fine as long as it comes to whole pieces."""
    unit = unit_name(unit)
    sizes = {**packs, PIECE: 1}
    if unit not in sizes:
        raise BadInput(f"unknown unit {unit!r}; use one of {', '.join(sorted(sizes))}")
    try:
        pieces = Fraction(amount) * sizes[unit]
    except (ValueError, ZeroDivisionError):
        raise BadInput(f"{amount!r} is not a quantity") from None
    if pieces <= 0 or pieces.denominator != 1:
        raise BadInput(f"{amount} {unit} is not a positive whole number of pieces")
    return int(pieces)


def describe(pieces: int, packs: Mapping[str, int]) -> str:
    """Spell a quantity out in the largest packs, as in ``2 box + 3 each``."""
    parts = []
    for name, size in sorted(packs.items(), key=lambda pack: -pack[1]):
        count, pieces = divmod(pieces, size)
        if count:
            parts.append(f"{count} {name}")
    if pieces or not parts:
        parts.append(f"{pieces} {PIECE}")
    return " + ".join(parts)
