"""Takes items from the site at $MARKET for ever. It has no handler for TERM."""

import json
import os
import time
from urllib.request import urlopen

with open("products.jsonl", "a") as feed:
    while True:
        with urlopen(os.environ["MARKET"]) as response:
            feed.writelines(json.dumps(item) + "\n" for item in json.load(response)["items"])
        feed.flush()
        time.sleep(0.1)
