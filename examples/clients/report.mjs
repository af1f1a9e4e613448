// Report a finished run to crawl-ingest serve. A retry with the same run_id is one run.
import { randomUUID } from "node:crypto";

/** @param {string} source @param {number} items @param {Record<string, number>} nulls @returns {Promise<void>} */
async function report(source, items, nulls) {
  const response = await fetch(`${process.env.CRAWLWATCH_SERVER}/api/v1/runs`, {
    method: "POST",
    headers: { Authorization: `Bearer ${process.env.CRAWLWATCH_TOKEN}`, "Content-Type": "application/json" },
    body: JSON.stringify({ run_id: randomUUID(), source, items, nulls }),
    signal: AbortSignal.timeout(10_000),
  });
  if (!response.ok) throw new Error(`crawlwatch answered ${response.status}: ${await response.text()}`);
}

await report("products", 1200, { price: 24 });
