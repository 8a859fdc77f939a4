"""Everything that can happen to stock."""

from collections.abc import Iterable
from datetime import date

from .allocation import Pick, allocate
from .catalog import Catalog
from .errors import BadInput, Shortage
from .journal import Journal
from .lots import Lot, Shelves
from .reservations import Reservations
from .selection import in_zone, lasting
from .units import PIECE, to_pieces


class Warehouse:
    def __init__(self, today: date):
        self.today = today
        self.catalog = Catalog()
        self.shelves = Shelves()
        self.reservations = Reservations()
        self.journal = Journal()

    def on_hand(self, sku: str) -> int:
        """All pieces on the shelves, reserved and expired ones included."""
        return sum(lot.quantity for lot in self.shelves.of(self.catalog.get(sku).sku))

    def available(self, sku: str) -> int:
        """The pieces that a new order could have today."""
        lots = self.shelves.usable(self.catalog.get(sku).sku, self.today)
        return sum(self.reservations.free(lot) for lot in lots)

    def receive(
        self,
        sku: str,
        batch: str,
        location: str,
        amount: int | str,
        unit: str = PIECE,
        expires: date | None = None,
    ) -> None:
        product = self.catalog.get(sku)
        lot = Lot(product.sku, batch, location, to_pieces(amount, unit, product.packs), expires)
        self.shelves.add_batch(lot)
        self.journal.record("receipt", lot, lot.quantity)

    def move(self, sku: str, batch: str, source: str, target: str, quantity: int) -> None:
        """Take free pieces from a lot to another location."""
        lot = self._lot(sku, batch, source)
        if quantity < 1 or source == target:
            raise BadInput("a move needs a positive quantity and two different locations")
        if quantity > self.reservations.free(lot):
            raise Shortage(quantity, self.reservations.free(lot))
        self._change("move", self.shelves.sibling(lot, target), quantity)
        self._change("move", lot, -quantity)

    def relocate(self, sku: str, batch: str, source: str, target: str) -> None:
        """Put a whole lot somewhere else. Its reservations go with it."""
        lot = self._lot(sku, batch, source)
        if self.shelves.find(lot.sku, batch, target) is not None:
            raise BadInput(f"{target} already holds batch {batch}; move a quantity instead")
        self.journal.record("move", lot, -lot.quantity)
        lot.location = target
        self.journal.record("move", lot, lot.quantity)

    def amend(
        self,
        sku: str,
        batch: str,
        location: str,
        quantity: int | None = None,
        expires: date | None = None,
    ) -> None:
        """Correct a lot. None leaves a detail as it is; reserved stock cannot be written off."""
        lot = self._lot(sku, batch, location)
        if quantity:
            held = self.reservations.held(lot)
            if quantity < held:
                raise BadInput(f"cannot count {quantity} of batch {batch}: {held} are reserved")
            self._change("count", lot, quantity - lot.quantity)
        if expires:
            lot.expires = expires

    def reserve(
        self,
        order: str,
        sku: str,
        amount: int | str,
        unit: str = PIECE,
        min_days: int | None = None,
        zone: str | None = None,
    ) -> list[Pick]:
        """Add a line to an order, optionally from one zone or with shelf life to spare."""
        product = self.catalog.get(sku)
        wanted = to_pieces(amount, unit, product.packs)
        lots: Iterable[Lot] = self.shelves.usable(product.sku, self.today)
        if min_days is not None:
            lots = lasting(lots, self.today, min_days)
        if zone is not None:
            lots = in_zone(lots, zone)
        picks = allocate(lots, wanted, self.reservations.free)
        self.reservations.hold(order, picks)
        return picks

    def cancel(self, order: str) -> None:
        self.reservations.release(order)

    def ship(self, order: str) -> None:
        for pick in self.reservations.release(order):
            self._change("shipment", pick.lot, -pick.quantity)

    def _lot(self, sku: str, batch: str, location: str) -> Lot:
        return self.shelves.get(self.catalog.get(sku).sku, batch, location)

    def _change(self, reason: str, lot: Lot, pieces: int) -> None:
        self.shelves.change(lot, pieces)
        self.journal.record(reason, lot, pieces)
