"""Stock as it sits on the shelves."""

from dataclasses import dataclass
from datetime import date

from .errors import BadInput, NotFound


@dataclass(eq=False)
class Lot:
    """The stock of one batch at one location."""

    sku: str
    batch: str
    location: str
    quantity: int
    expires: date | None

    @property
    def zone(self) -> str:
        return self.location.partition("-")[0]

    def good_on(self, day: date) -> bool:
        return self.expires is None or day <= self.expires


class Shelves:
    """Every lot in stock, oldest first."""

    def __init__(self) -> None:
        self._lots: list[Lot] = []

    def of(self, sku: str) -> list[Lot]:
        return [lot for lot in self._lots if lot.sku == sku]

    def usable(self, sku: str, day: date) -> list[Lot]:
        return [lot for lot in self.of(sku) if lot.good_on(day)]

    def find(self, sku: str, batch: str, location: str) -> Lot | None:
        for lot in self.of(sku):
            if lot.batch == batch and lot.location == location:
                return lot
        return None

    def get(self, sku: str, batch: str, location: str) -> Lot:
        lot = self.find(sku, batch, location)
        if lot is None:
            raise NotFound(f"no batch {batch} of {sku} at {location}")
        return lot

    def add_batch(self, lot: Lot) -> None:
        if any(other.batch == lot.batch for other in self.of(lot.sku)):
            raise BadInput(f"batch {lot.batch} of {lot.sku} is already in stock")
        self._lots.append(lot)

    def sibling(self, lot: Lot, location: str) -> Lot:
        """The lot of the same batch at `location`, opened empty if need be."""
        other = self.find(lot.sku, lot.batch, location)
        if other is None:
            other = Lot(lot.sku, lot.batch, location, 0, lot.expires)
            self._lots.append(other)
        return other

    def change(self, lot: Lot, pieces: int) -> None:
        lot.quantity += pieces
        if lot.quantity == 0:
            self._lots.remove(lot)
