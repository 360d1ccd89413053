"""Parses the SQL on standard input in a dialect, and prints the table's columns that it reads and its text literals."""

import json
import sys

import sqlglot
from sqlglot import exp

tree = sqlglot.parse_one(sys.stdin.read(), read=sys.argv[1])
print(
    json.dumps(
        {
            "columns": sorted({column.name for column in tree.find_all(exp.Column) if column.this.quoted}),
            "texts": [text.name for text in tree.find_all(exp.Literal, exp.National)],
            "unknown": sorted({call.name.upper() for call in tree.find_all(exp.Anonymous)}),
        }
    )
)
