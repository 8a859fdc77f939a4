"""Typed access to the rows of a CSV file."""

import csv
import io
from collections.abc import Iterator
from datetime import date

from .errors import BadInput


class Row:
    """One record. The optional readers give None for a blank or missing field."""

    def __init__(self, line: int, fields: dict[str, str]):
        self.line = line
        self._fields = fields

    def text(self, column: str) -> str:
        value = self.optional_text(column)
        if value is None:
            raise BadInput(f"{column} is missing")
        return value

    def optional_text(self, column: str) -> str | None:
        return self._fields.get(column, "").strip() or None

    def optional_int(self, column: str) -> int | None:
        value = self.optional_text(column)
        if value is None:
            return None
        if not value.isdecimal():
            raise BadInput(f"{column} must be a whole number, not {value!r}")
        return int(value)

    def optional_date(self, column: str) -> date | None:
        value = self.optional_text(column)
        if value is None:
            return None
        try:
            return date.fromisoformat(value)
        except ValueError:
            raise BadInput(f"{column} must be a date like 2025-03-01, not {value!r}") from None


def read_rows(text: str) -> Iterator[Row]:
    """The rows under the header. Blank lines and the header's letter case do not matter."""
    reader = csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""))
    records = (record for record in reader if any(field.strip() for field in record))
    header = [name.strip().lower() for name in next(records, [])]
    for record in records:
        yield Row(reader.line_num, dict(zip(header, record)))
