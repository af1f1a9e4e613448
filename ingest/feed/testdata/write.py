"""Writes the files in this folder. It needs pandas, pyarrow, openpyxl, xlsxwriter and the duckdb program."""
import datetime as dt
import decimal
import json
import random
import subprocess
from collections.abc import Callable
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

random.seed(1)


def maybe(value: object) -> object:
    return None if random.random() < 0.2 else value


def few(make: Callable[[], object]) -> object:
    return maybe([maybe(make()) for _ in range(random.randrange(3))])


def write_lines(name: str, items: list[dict[str, object]]) -> None:
    with open(name, "w") as file:
        file.writelines(json.dumps(item, separators=(",", ":")) + "\n" for item in items)


nested = [{
    "id": 977 * n - 5000,
    "name": maybe(random.choice(["", " ", "café", f"mug {n}"])),
    "price": maybe(n / 4),
    "sold": maybe(n % 3 == 0),
    "tags": few(lambda: random.choice(["a", ""])),
    "seller": maybe({"geo": maybe({"lat": maybe(1.5)})}),
    "offers": few(lambda: {"price": maybe(n), "sizes": few(lambda: few(lambda: 1))}),
    "specs": maybe({key: maybe("v") for key in "xy" if random.random() < 0.5}),
    "late": "x" if n > 35 else None,
} for n in range(40)]
write_lines("nested.jsonl", nested)
schema = pa.Table.from_pylist(nested).schema
schema = schema.set(schema.get_field_index("specs"), pa.field("specs", pa.map_(pa.string(), pa.string())))
table = pa.Table.from_pylist(nested, schema=schema)
for name, options in {
    "snappy": {"row_group_size": 25, "write_page_checksum": True},
    "gzip": {"data_page_version": "2.0", "use_compliant_nested_type": False},
    "brotli": {"data_page_size": 1, "write_batch_size": 16, "dictionary_pagesize_limit": 20},
    "lz4": {"use_dictionary": False},
    "none": {"use_dictionary": False, "column_encoding": {
        "id": "DELTA_BINARY_PACKED", "name": "DELTA_BYTE_ARRAY", "price": "BYTE_STREAM_SPLIT", "late": "DELTA_LENGTH_BYTE_ARRAY"}},
}.items():
    pq.write_table(table, f"nested-pyarrow-{name}.parquet", compression=name, store_schema=False, write_statistics=False, **options)
subprocess.run(["duckdb", "-c", "COPY (FROM 'nested-pyarrow-lz4.parquet') TO 'nested-duckdb-zstd.parquet' "
                "(COMPRESSION zstd, PARQUET_VERSION v2)"], check=True)
pq.write_table(table.select(["id"]).slice(0, 0), "no-rows.parquet", store_schema=False)

at = dt.datetime(2026, 1, 2, 3, 4, 5, 6000)
types = pa.table({
    "decimal": pa.array([decimal.Decimal("-12.34")], pa.decimal128(20, 2)), "day": [at.date()],
    "nanos": pa.array([at], pa.timestamp("ns")), "millis": pa.array([at.replace(year=1960)], pa.timestamp("ms", "UTC")),
    "unsigned": pa.array([2**64 - 1], pa.uint64()), "single": pa.array([0.1], pa.float32()),
    "nan": [float("nan")], "uuid": pa.array([b"0123456789abcdef"], pa.uuid()),
})
pq.write_table(types, "types.parquet", store_schema=False, write_statistics=False)
pq.write_table(types.select(["nanos"]), "spark-time.parquet", store_schema=False, use_deprecated_int96_timestamps=True)

flat = [{"sku": f"A-{n}", "name": maybe(random.choice(["café", 'a "b", <c>\nd', " "])), "price": maybe(n + 0.5), "sold": maybe(n % 2 == 0)}
        for n in range(12)]
write_lines("flat.jsonl", flat)
frame = pd.DataFrame(flat, index=[n * n for n in range(len(flat))])
frame.to_parquet("flat-pandas.parquet")
frame.to_excel("flat-pandas.xlsx", engine="openpyxl")
with xlsxwriter.Workbook("flat-inline.xlsx", {"constant_memory": True}) as book:
    sheet = book.add_worksheet()
    sheet.write("B1", "Products, exported today")
    sheet.write_row("B3", flat[0].keys())
    for n, item in enumerate(flat):
        sheet.write_row(3 + 2 * n, 1, item.values())

book = openpyxl.Workbook()
book.active.title = "Jobs"
for row in [["title", "posted", "pay", "yearly"], ["a", at.date(), 10, "=C2*12"], ["b", None, "#N/A", "=C3*12"], ["Total", None, 10, 120]]:
    book.active.append(row)
for name, rows in {"Firms 2.0": [["name"], ["x"], ["y"], ["z"]], "Blank": [], "Summary": [["runs"], [1]], "Old": [["name"], ["x"]]}.items():
    sheet = book.create_sheet(name)
    for row in rows:
        sheet.append(row)
book["Old"].sheet_state = "hidden"
book.save("sheets.xlsx")
with pd.ExcelWriter("failed-banks.xlsx", engine="xlsxwriter") as writer:
    pd.DataFrame({"Exported by our scraper": ["on Monday"]}).to_excel(writer, sheet_name="Read me", index=False)
    pd.DataFrame({"bank": ["a", "b"]}).to_excel(writer, sheet_name="Bank failures", index=False)

with pd.ExcelWriter("prices.xlsx", engine="xlsxwriter") as writer:
    pd.DataFrame({"key": ["site", "date"], "value": ["a", "b"]}).to_excel(writer, sheet_name="About", index=False)
    prices = pd.DataFrame({"sku": [f"A-{n}" for n in range(200)], "price": 1234.5, "stock": 0})
    prices["url"] = [f'=HYPERLINK("https://shop.example/{n}")' for n in range(200)]
    prices.to_excel(writer, sheet_name="Prices", index=False)
    writer.sheets["Prices"].set_column("B:B", None, writer.book.add_format({"num_format": "$#,##0"}))
    writer.book.add_worksheet()
with pd.ExcelWriter("no-listings.xlsx", engine="openpyxl") as writer:
    pd.DataFrame().to_excel(writer, sheet_name="Listings", index=False)
    pd.DataFrame({"term": [f"flat {n}" for n in range(12)]}).to_excel(writer, sheet_name="Search terms", index=False)
halves = pa.table({"id": [1, 2, 3], "half": pa.array(pd.Series([1.5, -2, float("nan")], dtype="float16")), "none": pa.nulls(3, pa.string())})
pq.write_table(halves, "null-page.parquet", data_page_version="2.0", compression="snappy", use_dictionary=False, store_schema=False,
               write_statistics=False)
# Spark marks a page of nulls as compressed, although it has no bytes to compress. This sets that mark.
written = Path("null-page.parquet").read_bytes()
start = pq.read_metadata("null-page.parquet").row_group(0).column(2).data_page_offset
Path("null-page.parquet").write_bytes(written[:start] + written[start:].replace(b"\x15\x00\x12", b"\x15\x00\x11", 1))
