# Prometheus rules for the metrics of crawl-checker serve, or of its textfile.
groups:
  - name: crawlwatch
    rules:
      - alert: CrawlwatchCheckerStopped
        expr: time() - max(crawlwatch_checker_last_complete_pass_timestamp_seconds) > 45 * 60 or absent(crawlwatch_checker_last_complete_pass_timestamp_seconds)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No complete pass for 45 minutes, so broken scrapers are going unnoticed.
      - alert: CrawlwatchChannelStuck
        expr: max by (channel) (crawlwatch_checker_outbox_messages) > 0
        for: 45m
        labels: { severity: warning }
        annotations:
          summary: "Messages are waiting for the channel {{ $labels.channel }}."
      # Use this one in place of crawlwatch's own channels, not beside them, or people hear everything twice.
      - alert: CrawlwatchFindingFiring
        expr: max by (source, rule, field) (crawlwatch_finding_state) == 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.source }}: {{ $labels.rule }} {{ $labels.field }}"
