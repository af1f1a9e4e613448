import scrapy


class Shop(scrapy.Spider):
    name = "shop"
    custom_settings = {"TELNETCONSOLE_ENABLED": False, "ITEM_PIPELINES": {"spider.Strict": 1}}
    strict = False

    def __init__(self, url, **kwargs):
        super().__init__(**kwargs)
        self.start_urls = [url]

    def parse(self, response):
        yield from response.follow_all(css="a.product", callback=self.product)
        yield from response.follow_all(css="a.next")

    def product(self, response):
        yield {"url": response.url, "name": response.css("h1::text").get(), "price": response.css(".price::text").get()}


class Strict:
    def process_item(self, item, spider):
        if spider.strict:
            float(item["price"])
        return item
