-- What a run says of its items, as gzipped JSON: its profile, examples and sample items. An older run has them in detail.
ALTER TABLE crawl_run_details ADD COLUMN contents {bytes};
