#!/bin/sh
# Report a finished run to crawl-ingest serve. A retry with the same run_id is one run.
curl --fail --silent --show-error --retry 5 \
  --header "Authorization: Bearer $CRAWLWATCH_TOKEN" \
  --data "{\"run_id\":\"products-$(date +%s)-$$\",\"source\":\"products\",\"items\":1200,\"nulls\":{\"price\":24}}" \
  "$CRAWLWATCH_SERVER/api/v1/runs"
