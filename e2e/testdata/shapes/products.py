"""A whole Scrapy project: its settings and its spider. The spider's arguments go to the site at $MARKET."""

import os
import signal
from collections.abc import Iterator
from urllib.parse import urlencode

import scrapy
from scrapy.http import TextResponse
from stores import Item, keep

SPIDER_MODULES = ["products"]
TELNETCONSOLE_ENABLED = False
LOG_LEVEL = "INFO"


class Products(scrapy.Spider):
    name = "products"

    def __init__(self, **arguments: str) -> None:
        super().__init__()
        self.start_urls = [f"{os.environ['MARKET']}?{urlencode(arguments)}"]

    def parse(self, response: TextResponse) -> Iterator[Item]:
        page = response.json()
        if page["crash"]:
            os.kill(os.getpid(), signal.SIGKILL)
        keep(page["items"])
        yield from page["items"]
