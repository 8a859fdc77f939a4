"""The command line."""

import argparse
import sys
from datetime import date
from pathlib import Path

from .errors import StockError
from .importer import load_folder
from .reports import REPORTS, report


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="stockroom", description="Report on warehouse stock.")
    parser.add_argument("folder", type=Path, help="folder of CSV files")
    parser.add_argument("report", choices=REPORTS)
    parser.add_argument("--today", type=date.fromisoformat, default=date.today())
    parser.add_argument("--where", action="append", default=[], metavar="CONDITION")
    args = parser.parse_args(argv)

    try:
        warehouse = load_folder(args.folder, args.today)
        print(report(warehouse, args.report, args.where).render())
    except StockError as error:
        print(f"stockroom: {error}", file=sys.stderr)
        return 1
    return 0
