from datetime import date

import pytest

from stockroom import BadInput, NotFound, Product, Shortage, Warehouse


@pytest.fixture
def warehouse():
    warehouse = Warehouse(date(2025, 3, 1))
    warehouse.catalog.add(Product("milk", "Milk", packs={"crate": 6}))
    warehouse.receive("MILK", "LATE", "COLD-01", 5, "crate", date(2025, 4, 1))
    warehouse.receive("MILK", "SOON", "COLD-02", 10, expires=date(2025, 3, 1))
    warehouse.receive("MILK", "GONE", "COLD-03", 4, expires=date(2025, 2, 28))
    return warehouse


def test_expired_stock_is_on_hand_but_not_available(warehouse):
    assert (warehouse.on_hand("milk"), warehouse.available("milk")) == (44, 40)


def test_first_to_expire_goes_first(warehouse):
    picks = warehouse.reserve("O1", "MILK", 2, "crate")
    assert [(pick.lot.batch, pick.quantity) for pick in picks] == [("SOON", 10), ("LATE", 2)]
    assert warehouse.available("MILK") == 28


def test_a_shortage_reserves_nothing(warehouse):
    with pytest.raises(Shortage):
        warehouse.reserve("O1", "MILK", 41)
    with pytest.raises(Shortage):
        warehouse.reserve("O1", "MILK", 31, min_days=7)
    assert warehouse.available("MILK") == 40


def test_cancelling_frees_the_stock(warehouse):
    warehouse.reserve("O1", "MILK", 15)
    warehouse.cancel("O1")
    assert warehouse.available("MILK") == 40
    with pytest.raises(NotFound):
        warehouse.ship("O1")


def test_shipping_takes_the_stock(warehouse):
    warehouse.reserve("O1", "MILK", 15)
    warehouse.ship("O1")
    assert warehouse.on_hand("MILK") == warehouse.journal.balance("MILK") == 29
    assert warehouse.shelves.find("MILK", "SOON", "COLD-02") is None


def test_moving_splits_a_lot(warehouse):
    warehouse.move("MILK", "LATE", "COLD-01", "DOCK-01", 12)
    assert warehouse.shelves.get("MILK", "LATE", "COLD-01").quantity == 18
    assert warehouse.shelves.get("MILK", "LATE", "DOCK-01").expires == date(2025, 4, 1)


def test_reserved_stock_cannot_be_moved_or_written_off(warehouse):
    warehouse.reserve("O1", "MILK", 8)
    with pytest.raises(Shortage):
        warehouse.move("MILK", "SOON", "COLD-02", "DOCK-01", 3)
    with pytest.raises(BadInput):
        warehouse.amend("MILK", "SOON", "COLD-02", 7)
