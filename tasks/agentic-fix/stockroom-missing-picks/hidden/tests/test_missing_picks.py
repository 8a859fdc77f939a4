from datetime import date

import pytest

from stockroom import Product, Shortage, Warehouse
from stockroom.importer import import_csv
from stockroom.reports import report


@pytest.fixture
def ham():
    warehouse = Warehouse(date(2025, 6, 1))
    warehouse.catalog.add(Product("HAM", "Ham"))
    warehouse.receive("HAM", "H1", "COLD-01", 20, expires=date(2025, 9, 1))
    warehouse.receive("HAM", "H2", "DOCK-01", 6, expires=date(2025, 6, 11))
    warehouse.receive("HAM", "H3", "COLD-02", 5, expires=date(2025, 6, 4))
    return warehouse


def picked(warehouse):
    return [(row["batch"], row["quantity"]) for row in report(warehouse, "picks").rows]


def test_an_order_with_shelf_life_is_reserved(ham):
    ham.reserve("O1", "HAM", 9, min_days=10)
    assert picked(ham) == [("H2", 6), ("H1", 3)]
    assert ham.available("HAM") == 22


def test_an_order_for_one_zone_is_reserved(ham):
    import_csv(ham, "orders", "order,sku,quantity,zone\nO1,HAM,8,cold\n")
    assert picked(ham) == [("H3", 5), ("H1", 3)]


def test_an_order_with_both_conditions_ships(ham):
    ham.reserve("O1", "HAM", 12, min_days=5, zone="COLD")
    assert picked(ham) == [("H1", 12)]
    ham.ship("O1")
    assert ham.on_hand("HAM") == 19


def test_too_little_matching_stock_is_still_refused(ham):
    with pytest.raises(Shortage) as refusal:
        ham.reserve("O1", "HAM", 7, zone="DOCK")
    assert refusal.value.free == 6
    assert picked(ham) == []
    assert ham.available("HAM") == 31


def test_matching_stock_is_not_promised_twice(ham):
    ham.reserve("O1", "HAM", 15, min_days=30)
    with pytest.raises(Shortage):
        ham.reserve("O2", "HAM", 6, min_days=30)
