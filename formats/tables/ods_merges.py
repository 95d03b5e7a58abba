"""The merged cells of an OpenDocument workbook, which calamine doesn't report."""

import io
import zipfile
from collections import defaultdict

from defusedxml.ElementTree import iterparse

Corner = tuple[int, int]  # a row and a column, from 0
Range = tuple[Corner, Corner]  # the top left and the bottom right, both included

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")


def merged_ranges(archive: zipfile.ZipFile) -> dict[str, list[Range]]:
    """Return the cells that span several rows, by the name of their sheet."""
    ranges: dict[str, list[Range]] = defaultdict(list)
    content = archive.read("content.xml")
    # A true merge covers other cells. pandas writes spans of the wrong height, and covers none.
    if b"covered-table-cell" not in content:
        return ranges
    sheet = ""
    row = column = 0
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        if event == "start":
            if element.tag == f"{_TABLE}table":
                sheet = element.get(f"{_TABLE}name", "")
                row = 0
        elif element.tag in _CELLS:
            height = int(element.get(f"{_TABLE}number-rows-spanned", 1))
            width = int(element.get(f"{_TABLE}number-columns-spanned", 1))
            if height > 1:
                ranges[sheet].append(((row, column), (row + height - 1, column + width - 1)))
            column += int(element.get(f"{_TABLE}number-columns-repeated", 1))
        elif element.tag == f"{_TABLE}table-row":
            row += int(element.get(f"{_TABLE}number-rows-repeated", 1))
            column = 0
            element.clear()
    return ranges
