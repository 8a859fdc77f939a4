"""The conditions that a customer can put on the stock they get."""

from collections.abc import Iterable
from datetime import date, timedelta

from .lots import Lot


def lasting(lots: Iterable[Lot], today: date, days: int) -> Iterable[Lot]:
    """Lots that are still good `days` from today."""
    until = today + timedelta(days=days)
    return [lot for lot in lots if lot.good_on(until)]


def in_zone(lots: Iterable[Lot], zone: str) -> Iterable[Lot]:
    """Lots in one zone, whatever the letter case."""
    wanted = zone.casefold()
    return (lot for lot in lots if lot.zone.casefold() == wanted)
