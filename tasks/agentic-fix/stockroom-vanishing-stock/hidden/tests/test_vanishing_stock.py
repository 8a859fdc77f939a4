from datetime import date

import pytest

from stockroom import BadInput, Product, Shortage, Warehouse
from stockroom.reports import report


@pytest.fixture
def salt():
    warehouse = Warehouse(date(2025, 5, 1))
    warehouse.catalog.add(Product("SALT", "Salt"))
    warehouse.receive("SALT", "S1", "B-01", 50)
    return warehouse


def shelves(warehouse):
    """The quantity and the free pieces at each location."""
    rows = report(warehouse, "lots").rows
    return sorted((row["location"], row["quantity"], row["free"]) for row in rows)


def test_an_order_holds_stock_at_one_location_only(salt):
    salt.move("SALT", "S1", "B-01", "C-01", 15)
    salt.reserve("O1", "SALT", 10)
    assert salt.available("SALT") == 40
    assert shelves(salt) == [("B-01", 35, 25), ("C-01", 15, 15)]


def test_a_split_batch_can_be_reserved_to_the_last_piece(salt):
    salt.move("SALT", "S1", "B-01", "C-01", 15)
    salt.reserve("O1", "SALT", 12)
    salt.reserve("O2", "SALT", 38)
    with pytest.raises(Shortage):
        salt.reserve("O3", "SALT", 1)
    salt.cancel("O1")
    assert salt.available("SALT") == 12


def test_moving_free_stock_leaves_the_reservation_behind(salt):
    salt.reserve("O1", "SALT", 30)
    salt.move("SALT", "S1", "B-01", "C-01", 20)
    assert shelves(salt) == [("B-01", 30, 0), ("C-01", 20, 20)]


def test_shipping_out_one_location_keeps_the_other(salt):
    salt.move("SALT", "S1", "B-01", "A-01", 8)
    salt.reserve("O1", "SALT", 8)
    salt.ship("O1")
    assert shelves(salt) == [("B-01", 42, 42)]
    assert salt.journal.balance("SALT") == 42


def test_moving_stock_back_keeps_all_of_it(salt):
    salt.move("SALT", "S1", "B-01", "C-01", 5)
    salt.move("SALT", "S1", "C-01", "B-01", 5)
    assert shelves(salt) == [("B-01", 50, 50)]


def test_reservations_follow_a_relocated_lot(salt):
    salt.reserve("O1", "SALT", 18)
    # A broken lookup can succeed once by the luck of string hashing, but not at every stop.
    route = ["B-01", *(f"C-{bay:02}" for bay in range(1, 30)), "D-04"]
    for source, target in zip(route, route[1:]):
        salt.relocate("SALT", "S1", source, target)
        assert shelves(salt) == [(target, 50, 32)]
    assert [row["location"] for row in report(salt, "picks").rows] == ["D-04"]
    salt.ship("O1")
    assert shelves(salt) == [("D-04", 32, 32)]


def test_reservations_survive_a_recount(salt):
    salt.reserve("O1", "SALT", 18)
    for day in range(1, 31):
        salt.amend("SALT", "S1", "B-01", 50 - day, date(2026, 1, day))
        assert salt.available("SALT") == 32 - day


def test_a_batch_in_stock_is_not_received_again(salt):
    for location in ["B-01", "E-09"]:
        with pytest.raises(BadInput):
            salt.receive("SALT", "S1", location, 9)
    assert salt.on_hand("SALT") == 50
