import { CheerioCrawler, ProxyConfiguration } from "@crawlee/cheerio";

const proxy = process.env.http_proxy;

await new CheerioCrawler({
  minConcurrency: 8,
  proxyConfiguration: proxy ? new ProxyConfiguration({ proxyUrls: [proxy] }) : undefined,
  async requestHandler({ $, request, response, enqueueLinks, pushData }) {
    if (response.statusCode === 404) return;
    if (request.url.includes("/p/")) {
      if (process.env.FAULT === "exit") process.exit(0);
      if (process.env.FAULT === "interrupt" && request.url.endsWith("/p/1")) process.kill(process.pid, "SIGINT");
      await pushData({ url: request.url, name: $("h1").text(), price: $(".price").text() || undefined });
    } else {
      await enqueueLinks({ selector: "a.product, a.next" });
    }
  },
}).run([process.argv[2]]);
