"""Files in and out. One reader serves CSV, TSV, space-separated text, workbooks, Parquet and .npy.

Importing this loads neither numpy nor polars.
"""

from exactpca.tables.matrix import MatrixFile, read_matrix_file
from exactpca.tables.sources import read_rows
from exactpca.tables.text import decode, read_text
from exactpca.tables.writing import csv_bytes, csv_text, require_not_inputs, write_atomically, write_files

__all__ = [
    "MatrixFile",
    "csv_bytes",
    "csv_text",
    "decode",
    "read_matrix_file",
    "read_rows",
    "read_text",
    "require_not_inputs",
    "write_atomically",
    "write_files",
]
