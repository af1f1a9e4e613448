version: "2"
linters:
  enable: [bodyclose, copyloopvar, depguard, errorlint, exhaustive, gocritic, misspell, nilerr, nolintlint, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    revive:
      rules: [{ name: exported }, { name: package-comments }, { name: var-naming }, { name: context-as-argument }, { name: unused-parameter }, { name: receiver-naming }]
    # Which folder may import which. Tests may reach further.
    depguard:
      rules:
        vocabulary:
          files: ["**/internal/crawl/*.go", "**/internal/finding/*.go", "!$test"]
          allow: [$gostd, crawlwatch/internal/text]
        rules:
          files: ["${base-path}/rules/**", "!$test"]
          list-mode: strict
          allow: [cmp, embed, encoding/json, fmt, hash/fnv, iter, maps, math, math/bits, slices, sort, strconv, strings, time,
            github.com/segmentio/encoding/json,
            crawlwatch/internal/crawl, crawlwatch/internal/finding, crawlwatch/internal/text, crawlwatch/rules]
        series:
          files: ["${base-path}/rules/series/**", "!$test"]
          list-mode: strict
          allow: [$gostd]
        metric:
          files: ["${base-path}/rules/metric/**", "!$test"]
          list-mode: strict
          allow: [$gostd, crawlwatch/internal/crawl, crawlwatch/internal/finding, crawlwatch/internal/text]
        tracker:
          files: ["${base-path}/rules/tracker/**", "!$test"]
          list-mode: strict
          allow: [$gostd, crawlwatch/internal/finding, crawlwatch/internal/text]
        store:
          files: ["${base-path}/internal/store/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: crawlwatch/rules, desc: rule state is bytes to the store }
            - { pkg: crawlwatch/internal/config, desc: it would bring in the rules }
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          list-mode: lax
          allow: [crawlwatch/internal, crawlwatch/rules]
          deny: [{ pkg: crawlwatch, desc: internal packages may import only each other and rules }]
        ingest:
          files: ["${base-path}/ingest/**", "!$test"]
          list-mode: lax
          allow: [crawlwatch/internal, crawlwatch/ingest]
          deny: [{ pkg: crawlwatch, desc: ingest may import only internal }]
        systemd:
          files: ["${base-path}/systemd/**", "!$test"]
          list-mode: lax
          allow: [crawlwatch/internal]
          deny: [{ pkg: crawlwatch, desc: systemd may import only internal }]
        alerts:
          files: ["${base-path}/alerts/**", "!$test"]
          list-mode: lax
          allow: [crawlwatch/internal, crawlwatch/rules, crawlwatch/alerts]
          deny: [{ pkg: crawlwatch, desc: alerts may import only rules and internal }]
        checker:
          files: ["${base-path}/checker/**", "!$test"]
          list-mode: lax
          allow: [crawlwatch/internal, crawlwatch/rules, crawlwatch/alerts, crawlwatch/checker]
          deny: [{ pkg: crawlwatch, desc: "checker may import only rules, alerts and internal" }]
        report:
          files: ["${base-path}/checker/report/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: crawlwatch/checker/action, desc: what is read does not depend on what is done }]
        dashboard:
          files: ["${base-path}/checker/web/dashboard/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: crawlwatch/internal/store, desc: the dashboard draws what it is given }
            - { pkg: crawlwatch/internal/sqldb, desc: the dashboard draws what it is given }
        wrapper:
          files: ["**/cmd/crawl-ingest/**"]
          list-mode: lax
          deny:
            - { pkg: crawlwatch/alerts, desc: crawl-ingest links no alert channel }
            - { pkg: crawlwatch/checker, desc: crawl-ingest links no alert channel }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
