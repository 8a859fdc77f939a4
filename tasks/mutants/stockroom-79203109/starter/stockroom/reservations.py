"""Stock that is promised to orders."""

from collections import Counter

from .allocation import Pick
from .errors import NotFound
from .lots import Lot


class Reservations:
    def __init__(self) -> None:
        self._orders: dict[str, list[Pick]] = {}
        self._held: Counter[Lot] = Counter()

    def held(self, lot: Lot) -> int:
        return self._held[lot]

    def free(self, lot: Lot) -> int:
        return lot.quantity + self.held(lot)

    def orders(self) -> list[str]:
        return list(self._orders)

    def picks(self, order: str) -> list[Pick]:
        if order not in self._orders:
            raise NotFound(f"no open order {order!r}")
        return list(self._orders[order])

    def hold(self, order: str, picks: list[Pick]) -> None:
        """Add picks to an order, opening it if it is new."""
        self._orders.setdefault(order, []).extend(picks)
        for pick in picks:
            self._held[pick.lot] += pick.quantity

    def release(self, order: str) -> list[Pick]:
        """Close an order and return what it held."""
        picks = self.picks(order)
        del self._orders[order]
        for pick in picks:
            self._held[pick.lot] -= pick.quantity
            if self._held[pick.lot] == 0:
                del self._held[pick.lot]
        return picks
