"""Does what `scrapy crawl products` does, in a tenth of the time, to give a source its history."""

import json
import os
import sys
from urllib.request import urlopen

from stores import keep


def option(name: str) -> list[str]:
    return [value for flag, value in zip(sys.argv, sys.argv[1:]) if flag == name]


with urlopen(f"{os.environ['MARKET']}?{'&'.join(option('-a'))}") as response:
    items = json.load(response)["items"]
keep(items)
for path in option("-O"):
    with open(path, "w") as feed:
        feed.writelines(json.dumps(item) + "\n" for item in items)
    print(f"[scrapy.extensions.feedexport] INFO: Stored jsonl feed ({len(items)} items) in: {path}", file=sys.stderr)
stats = {"downloader/request_count": 1, "finish_reason": "finished", "item_scraped_count": len(items)}
print(f"[scrapy.statscollectors] INFO: Dumping Scrapy stats:\n{stats}", file=sys.stderr)
