"""An .xlsx workbook's sheets, as comma-separated text with a line for each row."""

import csv
import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gdviz.data.limits import MOST_SHEET_CELLS, MOST_UNPACKED_BYTES, TableError, check_size

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
UNREADABLE = "The file is not a readable .xlsx workbook. Save it again as .xlsx or CSV."
SHARED_CELL = re.compile(rb"""t=["']s["'][^>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})<""")
FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d{1,9})["'][^>/]{0,200}>""")


class Workbook:
    def __init__(self, raw: bytes) -> None:
        try:
            with zipfile.ZipFile(io.BytesIO(raw)) as archive:
                _check_contents(archive)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        except (zipfile.BadZipFile, zlib.error, CalamineError, RuntimeError, EOFError):
            raise TableError(UNREADABLE) from None
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)
        if not self.sheets:
            raise TableError("The workbook is empty: it has no worksheet.")

    def text(self, name: str) -> bytes:
        if name not in self.sheets:
            raise TableError(f"There is no sheet “{name}”. Choose from: {', '.join(self.sheets)}.")
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise TableError(f"The sheet “{name}” cannot be read: {error}.") from None
        check_size(sheet.height - 1, sheet.width, MOST_SHEET_CELLS)
        text = io.StringIO()
        text.write("\n" * (sheet.start[0] if sheet.start else 0))
        rows = sheet.to_python()
        csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
        return text.getvalue().encode()


def _check_contents(archive: zipfile.ZipFile) -> None:
    """Refuse a small file that would unpack into a huge one."""
    if "xl/workbook.xml" not in archive.namelist():
        raise TableError(UNREADABLE)
    size = sum(entry.file_size for entry in archive.infolist())
    _check_unpacked(size)
    parts = {name: archive.read(name) for name in archive.namelist() if name.endswith(".xml")}

    # A shared string is stored once, but is copied into every cell that uses it.
    lengths = [len(text) for text in parts.get("xl/sharedStrings.xml", b"").split(b"si>")[1::2]]
    if max(lengths, default=0) > 200:
        used = (int(index) for part in parts.values() for index in SHARED_CELL.findall(part))
        _check_unpacked(size + sum(lengths[index] for index in used if index < len(lengths)))

    # Room is made for every cell between A1 and the furthest filled one.
    for part in parts.values():
        if cells := FILLED_CELL.findall(part):
            letters = max({column for column, _ in cells}, key=lambda name: (len(name), name))
            columns = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
            check_size(max(int(row) for _, row in cells) - 1, columns, MOST_SHEET_CELLS)


def _check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise TableError(
            f"The workbook unpacks to {size / 2**20:,.0f} MB, and the limit is "
            f"{MOST_UNPACKED_BYTES // 2**20} MB. Save the sheet you need as CSV."
        )


def _as_text(cell: object) -> object:
    if type(cell) is float:
        text = repr(cell)
        # A stored 1.234 is certain, so it must not look like a thousands mark.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text.removesuffix(".0")
    return " ".join(cell.split()) if type(cell) is str else cell
