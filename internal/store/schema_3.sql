-- What a run says of its items, as gzipped JSON: its profile, examples and sample items. An older run has them in detail.
ALTER TABLE crawl_run_details ADD COLUMN contents {bytes};

-- So that a source's page finds its accepted runs without reading all the others.
CREATE INDEX crawl_run_details_accepted ON crawl_run_details (run_id) WHERE is_accepted = 1 OR accepted_findings <> '';
