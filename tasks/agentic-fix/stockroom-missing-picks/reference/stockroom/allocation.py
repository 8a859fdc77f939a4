"""Choosing the lots that fill an order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

from .errors import Shortage
from .lots import Lot


@dataclass(frozen=True)
class Pick:
    lot: Lot
    quantity: int


def pick_order(lot: Lot) -> tuple[date, str, str]:
    """First to expire, first out. Lots that never expire go last."""
    return (lot.expires or date.max, lot.batch, lot.location)


def allocate(lots: Iterable[Lot], wanted: int, free: Callable[[Lot], int]) -> list[Pick]:
    """Picks that add up to `wanted`, or a Shortage."""
    candidates = sorted(lots, key=pick_order)
    total = sum(free(lot) for lot in candidates)
    if total < wanted:
        raise Shortage(wanted, total)

    picks = []
    for lot in candidates:
        quantity = min(free(lot), wanted)
        if quantity > 0:
            picks.append(Pick(lot, quantity))
            wanted -= quantity
    return picks
