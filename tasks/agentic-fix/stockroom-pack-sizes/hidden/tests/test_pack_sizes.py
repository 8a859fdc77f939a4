from datetime import date

import pytest

from stockroom import BadInput, Product, Warehouse
from stockroom.importer import import_csv

TODAY = date(2025, 5, 1)


def test_imported_products_keep_their_own_pack_sizes():
    warehouse = Warehouse(TODAY)
    import_csv(warehouse, "products", "sku,name,packs\nEGG,Eggs,tray=30\nBUN,Buns,tray=8\n")
    warehouse.receive("EGG", "E1", "DRY-01", 3, "tray")
    warehouse.receive("BUN", "B1", "DRY-02", 3, "tray")
    assert (warehouse.on_hand("EGG"), warehouse.on_hand("BUN")) == (90, 24)


def test_products_made_in_code_keep_their_own_pack_sizes():
    warehouse = Warehouse(TODAY)
    warehouse.catalog.add(Product("PEN", "Pens")).define_pack("carton", 50)
    warehouse.catalog.add(Product("INK", "Ink")).define_pack("carton", 4)
    warehouse.receive("PEN", "P1", "DRY-01", 2, "carton")
    warehouse.receive("INK", "I1", "DRY-02", 2, "carton")
    assert (warehouse.on_hand("PEN"), warehouse.on_hand("INK")) == (100, 8)


def test_the_pack_of_another_product_is_refused():
    warehouse = Warehouse(TODAY)
    warehouse.catalog.add(Product("OIL", "Oil")).define_pack("barrel", 200)
    warehouse.catalog.add(Product("RAG", "Rags"))
    with pytest.raises(BadInput):
        warehouse.receive("RAG", "R1", "DRY-01", 1, "barrel")


def test_packs_given_up_front_still_apply():
    warehouse = Warehouse(TODAY)
    warehouse.catalog.add(Product("CUP", "Cups", packs={"sleeve": 25})).define_pack("bale", 400)
    warehouse.receive("CUP", "C1", "DRY-01", 2, "sleeve")
    warehouse.receive("CUP", "C2", "DRY-01", 1, "bale")
    assert warehouse.on_hand("CUP") == 450
