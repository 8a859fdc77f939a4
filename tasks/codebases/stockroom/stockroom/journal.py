"""The history of every change in quantity."""

from collections.abc import Iterator
from dataclasses import dataclass

from .lots import Lot


@dataclass(frozen=True)
class Movement:
    reason: str
    sku: str
    batch: str
    location: str
    change: int


class Journal:
    def __init__(self) -> None:
        self._movements: list[Movement] = []

    def record(self, reason: str, lot: Lot, change: int) -> None:
        if change != 0:
            self._movements.append(Movement(reason, lot.sku, lot.batch, lot.location, change))

    def balance(self, sku: str) -> int:
        return sum(movement.change for movement in self if movement.sku == sku)

    def __iter__(self) -> Iterator[Movement]:
        return iter(self._movements)
