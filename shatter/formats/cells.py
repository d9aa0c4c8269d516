"""Delimited text as a grid of cells, without the titles and blanks that surround a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from families.errors import InputError, LimitError

MAX_CHARACTERS = 400_000_000


class Row(NamedTuple):
    line: int
    cells: list[str]


def split_cells(text: str) -> list[Row]:
    """The delimiter is the first of tab, semicolon and comma that most lines have; else spaces."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(
            f"it is past the limit of {MAX_CHARACTERS:,} characters; save it as .npy or .npz"
        )
    lines = list(io.StringIO(text, newline=None))
    # Comments stand at the top. Lower down, a row's name may well begin with #.
    for number, line in enumerate(lines):
        if not re.match(r'\s*(#( |[^,;\t]*$)|"?sep=.?"?\s*$|$)', line):
            break
        lines[number] = ""
    sample = [re.sub(r'"[^"]*"', "x", line).strip() for line in lines if line.strip()][-200:]
    marks = (mark for mark in "\t;," if 2 * sum(mark in line for line in sample) > len(sample))
    delimiter = next(marks, " ")
    stripped = (line.strip() + "\n" for line in lines) if delimiter == " " else lines
    reader = csv.reader(stripped, delimiter=delimiter, skipinitialspace=True)
    try:
        return [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(
            f"line {reader.line_num} cannot be split ({error}); check its quotes"
        ) from None


def trimmed(rows: Iterable[Row], is_value: Callable[[str], bool]) -> list[Row]:
    """Drop empty rows and columns, and the rows of text that stand above the header."""
    kept = [row for row in rows if any(row.cells)]
    if not kept:
        raise InputError("the table is empty; give at least one row of values")
    width = Counter(_used(row.cells) for row in reversed(kept)).most_common(1)[0][0]
    first = 0
    while first + 1 < len(kept) and _is_title(
        kept[first].cells, kept[first + 1].cells, width, is_value
    ):
        first += 1
    kept = kept[first:]
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in kept)
    end = max(_used(row.cells) for row in kept)
    return [Row(row.line, row.cells[margin:end]) for row in kept]


def names_first(rows: list[Row], is_value: Callable[[str], bool]) -> list[Row]:
    """Move the one column of names to the front, if it stands elsewhere."""
    if len(rows) < 3 or len({len(row.cells) for row in rows}) > 1:
        return rows
    columns = enumerate(zip(*(row.cells for row in rows[1:])))
    wordy = [(j, cells) for j, cells in columns if not any(map(is_value, cells))]
    if len(wordy) != 1 or len(set(wordy[0][1]) - {""}) < len(rows) - 1:
        return rows
    j = wordy[0][0]
    return [Row(line, [cells[j], *cells[:j], *cells[j + 1 :]]) for line, cells in rows]


def _used(cells: Sequence[str]) -> int:
    """How far the last cell with any content is."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def _is_title(
    cells: Sequence[str], following: Sequence[str], width: int, is_value: Callable[[str], bool]
) -> bool:
    if any(map(is_value, cells)):
        return False
    if sum(map(bool, cells)) == 1 and width > 2:
        return True
    return not any(map(is_value, following)) and (_used(cells) != width or width == 1)


def check_rectangular(rows: Sequence[Row], name: Callable[[Row], str]) -> None:
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.cells) != width:
            fault = "missing" if len(row.cells) < width else "extra"
            raise InputError(
                f"{name(row)} has {len(row.cells)} cells where the others have {width}, so column "
                f"{min(width, len(row.cells)) + 1} is {fault}; give every row the same columns"
            )
