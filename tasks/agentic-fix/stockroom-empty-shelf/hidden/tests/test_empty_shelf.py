from datetime import date

import pytest

from stockroom import BadInput, Product, Warehouse
from stockroom.importer import import_csv
from stockroom.reports import report


@pytest.fixture
def rice():
    warehouse = Warehouse(date(2025, 5, 1))
    warehouse.catalog.add(Product("RICE", "Rice"))
    warehouse.receive("RICE", "R1", "DRY-01", 25)
    warehouse.receive("RICE", "R2", "DRY-02", 7)
    return warehouse


def count(warehouse, line):
    import_csv(warehouse, "counts", f"sku,batch,location,counted,expires\n{line}\n")


def test_a_count_of_zero_takes_the_lot_off_the_books(rice):
    count(rice, "RICE,R1,DRY-01,0,")
    assert rice.on_hand("RICE") == 7
    assert [row["batch"] for row in report(rice, "lots").rows] == ["R2"]


def test_a_count_of_zero_is_a_movement(rice):
    count(rice, "RICE,R2,DRY-02,0,")
    assert rice.journal.balance("RICE") == 25


def test_a_count_of_zero_cannot_write_off_reserved_stock(rice):
    rice.reserve("O1", "RICE", 5)
    with pytest.raises(BadInput):
        count(rice, "RICE,R1,DRY-01,0,")
    assert rice.on_hand("RICE") == 32


def test_a_lot_can_be_amended_to_zero_in_code(rice):
    rice.amend("RICE", "R2", "DRY-02", quantity=0)
    assert rice.on_hand("RICE") == 25


def test_a_blank_count_leaves_the_quantity(rice):
    count(rice, "RICE,R1,DRY-01,,2025-04-30")
    assert (rice.on_hand("RICE"), rice.available("RICE")) == (32, 7)
