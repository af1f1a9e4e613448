"""Report a finished run to crawl-ingest serve. A retry with the same run_id is one run."""

import json
import os
import urllib.request
import uuid


def report(source: str, items: int, nulls: dict[str, int]) -> None:
    run = {"run_id": uuid.uuid4().hex, "source": source, "items": items, "nulls": nulls}
    request = urllib.request.Request(
        os.environ["CRAWLWATCH_SERVER"] + "/api/v1/runs",
        data=json.dumps(run).encode(),
        headers={"Authorization": "Bearer " + os.environ["CRAWLWATCH_TOKEN"], "Content-Type": "application/json"},
    )
    urllib.request.urlopen(request, timeout=10).close()


if __name__ == "__main__":
    report("products", 1200, {"price": 24})
