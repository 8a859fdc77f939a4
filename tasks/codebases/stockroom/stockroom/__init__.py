"""Warehouse stock by batch and location."""

from .catalog import Catalog, Product
from .errors import BadInput, NotFound, Shortage, StockError
from .warehouse import Warehouse

__all__ = [
    "BadInput",
    "Catalog",
    "NotFound",
    "Product",
    "Shortage",
    "StockError",
    "Warehouse",
]
