import { CheerioCrawler } from "@crawlee/cheerio";

await new CheerioCrawler({
  minConcurrency: 8,
  async requestHandler({ $, request, enqueueLinks, pushData }) {
    if (request.url.includes("/p/")) {
      await pushData({ url: request.url, name: $("h1").text(), price: $(".price").text() || undefined });
    } else {
      await enqueueLinks({ selector: "a.product, a.next" });
    }
  },
}).run([process.argv[2]]);
