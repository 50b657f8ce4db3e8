"""Input past a limit is refused within a cap on memory and processor time."""

import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

CAPPED_READ = """
import resource, sys, gdviz
resource.setrlimit(resource.RLIMIT_DATA, (1536 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
try:
    gdviz.read_table(sys.argv[1])
except gdviz.TableError as error:
    print(error)
"""
SHEET = "xl/worksheets/sheet1.xml"
MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'


def workbook(cells=(), parts=None):
    book = openpyxl.Workbook()
    for cell in ("A1", *cells):
        book.active[cell] = "text"
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old:
        entries = {name: old.read(name) for name in old.namelist()} | (parts or {})
    with zipfile.ZipFile(raw := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name, content in entries.items():
            new.writestr(name, content)
    return raw.getvalue()


def repeated_string():
    rows = '<row><c t="s"><v>0</v></c></row>' * 200_000
    return workbook(
        parts={
            "xl/sharedStrings.xml": f"<sst {MAIN}><si><t>{'a' * 30_000}</t></si></sst>",
            SHEET: f"<worksheet {MAIN}><sheetData>{rows}</sheetData></worksheet>",
        }
    )


TOO_MUCH = {
    "bytes": (lambda: b"1,2\n" * 14_000_000, "50 MB"),
    "rows": (lambda: b"1,2\n" * 12_000_000, "rows, and the limit is 1,000,000"),
    "columns": (lambda: (b"1," * 500 + b"1\n") * 100, "501 columns"),
    "one line": (lambda: b"1," * 20_000_000, "columns, and the limit is 500"),
    "one cell": (lambda: b"x,y\n1,2\n3," + b"a" * 40_000_000 + b",5\n", "longer than"),
    "padding": (lambda: b"a," * 499 + b"a\n" + b"1,2\n" * 900_000, "cells"),
    "unpacked": (lambda: workbook(parts={SHEET: b" " * 210 * 2**20}), "unpacks to"),
    "repeated string": (repeated_string, "unpacks to"),
    "far corner": (lambda: workbook(["XFD1048576"]), "limit"),
    "near corner": (lambda: workbook(["CL1000000"]), "limit"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("kind", TOO_MUCH)
def test_too_much_is_refused(kind, tmp_path):
    make, cause = TOO_MUCH[kind]
    (file := tmp_path / "big").write_bytes(make())
    done = subprocess.run([sys.executable, "-c", CAPPED_READ, file], capture_output=True, text=True)
    assert cause in done.stdout, done.stderr[-500:]
