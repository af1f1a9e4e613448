from datetime import datetime

import scrapy
from scrapy.exceptions import CloseSpider, DropItem


class Shop(scrapy.Spider):
    name = "shop"
    custom_settings = {"TELNETCONSOLE_ENABLED": False, "ITEM_PIPELINES": {"spider.Strict": 1}}
    strict = False
    fault = ""
    stamped = False

    def __init__(self, url, **kwargs):
        super().__init__(**kwargs)
        self.start_urls = [url]

    def start_requests(self):
        yield scrapy.Request(self.start_urls[0])
        if self.fault == "start":
            raise OSError("the list of start pages is gone")

    def parse(self, response):
        yield from response.follow_all(css="a.product", callback=self.product, dont_filter=self.stamped)
        yield from response.follow_all(css="a.next")

    def product(self, response):
        if self.fault == "quota":
            raise CloseSpider("quota_used_up")
        item = {"url": response.url, "name": response.css("h1::text").get(), "price": response.css(".price::text").get()}
        if self.stamped:
            item["scraped_at"] = datetime.now().isoformat()
        yield item


class Strict:
    def process_item(self, item, spider):
        if spider.strict:
            float(item["price"])
        if spider.fault == "drop" and int(item["url"].rsplit("/", 1)[1]) % 4 == 0:
            raise DropItem("no stock level")
        if spider.fault == "seen" and int(item["url"].rsplit("/", 1)[1]) % 4 == 0:
            raise DropItem(f"Seen: {item!r}")
        return item

    def close_spider(self, spider):
        if spider.fault == "commit":
            raise OSError("the commit failed")
