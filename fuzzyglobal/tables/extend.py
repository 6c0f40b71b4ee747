"""Write a table again, with more columns, under the table's own decimal mark."""

from collections.abc import Iterator, Mapping
from typing import Any, TextIO

from fuzzyglobal.arrays import Floats
from fuzzyglobal.tables.cells import POINT
from fuzzyglobal.tables.table import Table
from fuzzyglobal.tables.write import print_csv


def print_extended(file: TextIO, table: Table, added: Mapping[str, Floats], tabs: bool) -> None:
    separator = "\t" if tabs else "," if table.mark == POINT else ";"
    kept = table.filled_places
    header = [table.names[place] or f"column {place + 1}" for place in kept] + list(added)
    columns = [_texts(values.tolist(), table.mark) for values in added.values()]
    if lines := table.plain_lines(separator):
        print_csv(file, header, [], separator)
        file.write("\n".join(map(separator.join, zip(lines, *columns, strict=True))) + "\n")
    else:
        rows = (
            [*_texts(list(map(row.at, kept)), table.mark), *texts]
            for row, *texts in zip(table.rows(), *columns, strict=True)
        )
        print_csv(file, header, rows, separator)


def _texts(cells: list[Any], mark: str) -> Iterator[str]:
    return (cell if isinstance(cell, str) else repr(cell).replace(POINT, mark) for cell in cells)
