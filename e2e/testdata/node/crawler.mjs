import { CheerioCrawler } from "@crawlee/cheerio";

await new CheerioCrawler({
  minConcurrency: 8,
  async requestHandler({ $, request, enqueueLinks, pushData }) {
    if (request.url.includes("/p/")) {
      if (process.env.FAULT === "exit") process.exit(0);
      if (process.env.FAULT === "interrupt" && request.url.endsWith("/p/1")) process.kill(process.pid, "SIGINT");
      await pushData({ url: request.url, name: $("h1").text(), price: $(".price").text() || undefined });
    } else {
      await enqueueLinks({ selector: "a.product, a.next" });
    }
  },
}).run([process.argv[2]]);
