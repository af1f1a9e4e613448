"""Where a crawl keeps its items, if $STORE says that it keeps them."""

import json
import os
import sqlite3
from contextlib import closing
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

Item = dict[str, Any]

COLUMNS = "sku, url, title, price, category, stock, discount"
VALUES = ":sku, :url, :title, :price, :category, :stock, :discount"


def extend_file(items: list[Item]) -> None:
    path = Path("products.json")
    old = json.loads(path.read_text()) if path.exists() else []
    path.write_text(json.dumps(sorted(old + items, key=lambda item: item["title"]), indent=1))


def write_table(columns: str, statement: str, items: list[Item]) -> None:
    now = datetime.now(timezone.utc).isoformat()
    with closing(sqlite3.connect("shop.db")) as db, db:
        db.execute(f"CREATE TABLE IF NOT EXISTS products ({columns})")
        db.executemany(statement, [{"discount": None, "now": now} | item for item in items])


def insert(items: list[Item]) -> None:
    write_table(f"id INTEGER PRIMARY KEY, {COLUMNS}", f"INSERT INTO products ({COLUMNS}) VALUES ({VALUES})", items)


def upsert(items: list[Item]) -> None:
    statement = f"""INSERT INTO products VALUES ({VALUES}, :now) ON CONFLICT (sku)
        DO UPDATE SET price = excluded.price, updated_at = excluded.updated_at WHERE price IS NOT excluded.price"""
    write_table(f"{COLUMNS}, updated_at, UNIQUE (sku)", statement, items)


def keep(items: list[Item]) -> None:
    if store := os.environ.get("STORE"):
        {"file": extend_file, "table": insert, "upsert": upsert}[store](items)
