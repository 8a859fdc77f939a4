"""Views of a warehouse as tables."""

from collections.abc import Iterable
from dataclasses import astuple

from .allocation import pick_order
from .query import parse_conditions
from .table import Table
from .units import describe
from .warehouse import Warehouse


def _stock(warehouse: Warehouse) -> Table:
    rows = []
    for product in warehouse.catalog:
        on_hand = warehouse.on_hand(product.sku)
        available = warehouse.available(product.sku)
        reorder = "yes" if product.needs_reorder(available) else "no"
        packed = describe(on_hand, product.packs)
        rows.append((product.sku, product.name, on_hand, available, reorder, packed))
    return Table.of(["sku", "name", "on_hand", "available", "reorder", "packed"], rows)


def _lots(warehouse: Warehouse) -> Table:
    rows = []
    for product in warehouse.catalog:
        for lot in sorted(warehouse.shelves.of(product.sku), key=pick_order):
            free = warehouse.reservations.free(lot)
            rows.append(
                (lot.sku, lot.batch, lot.location, lot.zone, lot.quantity, free, lot.expires)
            )
    return Table.of(["sku", "batch", "location", "zone", "quantity", "free", "expires"], rows)


def _picks(warehouse: Warehouse) -> Table:
    rows = [
        (order, pick.lot.sku, pick.lot.batch, pick.lot.location, pick.quantity)
        for order in warehouse.reservations.orders()
        for pick in warehouse.reservations.picks(order)
    ]
    return Table.of(["order", "sku", "batch", "location", "quantity"], rows)


def _movements(warehouse: Warehouse) -> Table:
    rows = map(astuple, warehouse.journal)
    return Table.of(["reason", "sku", "batch", "location", "change"], rows)


REPORTS = {"stock": _stock, "lots": _lots, "picks": _picks, "movements": _movements}


def report(warehouse: Warehouse, name: str, where: Iterable[str] = ()) -> Table:
    """One of REPORTS, cut down to the rows that meet every clause in `where`."""
    table = REPORTS[name](warehouse)
    return table.where(parse_conditions(where, table.columns))
