"""Prints what an exported module says of each row of a CSV file as text, and of the same rows typed."""

import csv
import json
import runpy
import sys
from datetime import date, datetime
from decimal import Decimal

TYPES = {
    "integer": int,
    "float32": float,
    "double": float,
    "decimal": Decimal,
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
}

module = runpy.run_path(sys.argv[1])
with open(sys.argv[2], newline="", encoding="utf-8") as file:
    written = list(csv.DictReader(file))
typed = [
    {name: value if value is None or kind not in TYPES else TYPES[kind](value) for name, kind, value in row}
    for row in json.load(sys.stdin)
]
shares = module.get("predict_proba", lambda row: [])
print(json.dumps([[[*shares(row), module["predict"](row)] for row in rows] for rows in (written, typed)]))
