from datetime import date
from itertools import permutations

import pytest

from stockroom import Product, Warehouse
from stockroom.reports import report


@pytest.fixture
def pantry():
    warehouse = Warehouse(date(2025, 5, 1))
    warehouse.catalog.add(Product("JAM", "Jam"))
    warehouse.catalog.add(Product("OAT", "Oats"))
    warehouse.receive("JAM", "J1", "DRY-01", 5, expires=date(2025, 6, 1))
    warehouse.receive("JAM", "J2", "TOP-01", 20, expires=date(2025, 8, 1))
    warehouse.receive("JAM", "J3", "DRY-02", 100, expires=date(2025, 12, 1))
    warehouse.receive("OAT", "O1", "DRY-03", 30)
    return warehouse


def check(warehouse, name, clauses, batches):
    for where in permutations(clauses):
        rows = report(warehouse, name, list(where)).rows
        assert [row["batch"] for row in rows] == batches, where


def test_two_equalities_both_apply(pantry):
    check(pantry, "lots", ["sku=jam", "zone=dry"], ["J1", "J3"])


def test_two_bounds_on_one_column_both_apply(pantry):
    check(pantry, "lots", ["quantity>5", "quantity<=30"], ["J2", "O1"])


def test_three_kinds_of_condition_all_apply(pantry):
    check(pantry, "lots", ["zone!=top", "free>=20", "expires<2026-01-01"], ["J3"])


def test_contradictory_conditions_leave_nothing(pantry):
    check(pantry, "lots", ["sku=jam", "sku=oat"], [])


def test_conditions_combine_on_other_reports(pantry):
    check(pantry, "movements", ["sku=jam", "change>10"], ["J2", "J3"])


def test_no_conditions_leave_every_row(pantry):
    check(pantry, "lots", [], ["J1", "J2", "J3", "O1"])
