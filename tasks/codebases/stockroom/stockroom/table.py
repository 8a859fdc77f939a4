"""Rows under named columns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

Cell = str | int | date | None
Record = dict[str, Cell]
Condition = Callable[[Record], bool]


@dataclass
class Table:
    columns: list[str]
    rows: list[Record]

    @classmethod
    def of(cls, columns: list[str], rows: Iterable[tuple[Cell, ...]]) -> "Table":
        return cls(columns, [dict(zip(columns, row, strict=True)) for row in rows])

    def where(self, conditions: list[Condition]) -> "Table":
        """The rows that meet every condition."""
        rows = [row for row in self.rows if all(meets(row) for meets in conditions)]
        return Table(self.columns, rows)

    def render(self) -> str:
        lines = [self.columns]
        for row in self.rows:
            lines.append(["-" if row[name] is None else str(row[name]) for name in self.columns])
        widths = [max(map(len, column)) for column in zip(*lines)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
