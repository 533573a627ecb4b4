"""Writes the files in this folder, with pandas, pyarrow, openpyxl and XlsxWriter. Every value is invented."""

import datetime as dt
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

moments = [dt.datetime(2024, 1, 31, 10, 20, 30), None, dt.datetime(2024, 2, 1)]
table = pa.table(
    {
        "count": pa.array([3, None, 2**40], pa.int64()),
        "mass": pa.array([1.1, 2.5, None], pa.float32()),
        "price": pa.array([Decimal("1.10"), None, Decimal("-20.35")], pa.decimal128(9, 2)),
        "day": [dt.date(2024, 1, 31), None, dt.date(1960, 2, 1)],
        "local": pa.array(moments, pa.timestamp("ns")),
        "instant": pa.array(moments, pa.timestamp("us", "UTC")),
        "clock": [dt.time(5, 30), None, dt.time(23, 59, 59)],
        "kind": pa.array(["fern", None, "苔"]).dictionary_encode(),
        "wet": [True, False, None],
        "plot": [{"x": 1.5}, {"x": 2.5}, None],
    }
)
for codec in ["snappy", "gzip", "zstd", "brotli", "lz4"]:
    pq.write_table(table, f"{codec}.parquet", compression=codec, row_group_size=2, store_schema=False)
pd.DataFrame({"took": pd.to_timedelta([90.5, None, -86400], unit="s")}).to_parquet("durations.parquet")

book = openpyxl.Workbook()
book.active.title = "Empty"
hidden = book.create_sheet("Hidden")
hidden.sheet_state = "hidden"
for i in range(100):
    hidden.append([i, i])
sheet = book.create_sheet("Data")
sheet.append(["Report for the year"])
sheet.append(["region", "start", "took", "share", "twice"])
for i, region in enumerate(["North", None, "South", None]):
    sheet.append([region, dt.time(8, i), dt.timedelta(hours=20 + 3 * i), 0.25 * i, f"=D{i + 3}*2"])
    sheet.cell(i + 3, 4).number_format = "0.0%"
for cells in ["A1:E1", "A3:A4", "A5:A6"]:
    sheet.merge_cells(cells)
book.save("openpyxl.xlsx")

with xlsxwriter.Workbook("xlsxwriter.xlsx") as book:
    sheet = book.add_worksheet()
    for i, row in enumerate([["a", "twice"], [1.5, "=A2*2"], [4, "=A3*2"]]):
        sheet.write_row(i, 0, row)
