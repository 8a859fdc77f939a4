"""Loading a warehouse from CSV files."""

from datetime import date
from pathlib import Path

from .catalog import Product
from .errors import BadInput, NotFound, StockError
from .rows import Row, read_rows
from .units import PIECE, parse_packs
from .warehouse import Warehouse


def _product(warehouse: Warehouse, row: Row) -> None:
    product = Product(row.text("sku"), row.text("name"), row.optional_int("reorder_at"), {})
    for unit, size in parse_packs(row.optional_text("packs") or ""):
        product.define_pack(unit, size)
    warehouse.catalog.add(product)


def _receipt(warehouse: Warehouse, row: Row) -> None:
    warehouse.receive(
        row.text("sku"),
        row.text("batch"),
        row.text("location"),
        row.text("quantity"),
        row.optional_text("unit") or PIECE,
        row.optional_date("expires"),
    )


def _move(warehouse: Warehouse, row: Row) -> None:
    route = row.text("sku"), row.text("batch"), row.text("from"), row.text("to")
    quantity = row.optional_int("quantity")
    if quantity is None:
        warehouse.relocate(*route)
    else:
        warehouse.move(*route, quantity)


def _count(warehouse: Warehouse, row: Row) -> None:
    place = row.text("sku"), row.text("batch"), row.text("location")
    warehouse.amend(*place, row.optional_int("counted"), row.optional_date("expires"))


def _order(warehouse: Warehouse, row: Row) -> None:
    warehouse.reserve(
        row.text("order"),
        row.text("sku"),
        row.text("quantity"),
        row.optional_text("unit") or PIECE,
        min_days=row.optional_int("min_days"),
        zone=row.optional_text("zone"),
    )


HANDLERS = {
    "products": _product,
    "receipts": _receipt,
    "moves": _move,
    "counts": _count,
    "orders": _order,
}


def import_csv(warehouse: Warehouse, kind: str, text: str) -> None:
    """Apply one file, stopping at the first row that is refused."""
    for row in read_rows(text):
        try:
            HANDLERS[kind](warehouse, row)
        except StockError as error:
            raise BadInput(f"{kind}.csv line {row.line}: {error}") from error


def load_folder(folder: Path, today: date) -> Warehouse:
    if not (folder / "products.csv").is_file():
        raise NotFound(f"{folder} has no products.csv")
    warehouse = Warehouse(today)
    for kind in HANDLERS:
        path = folder / f"{kind}.csv"
        if path.is_file():
            import_csv(warehouse, kind, path.read_text(encoding="utf-8"))
    return warehouse
