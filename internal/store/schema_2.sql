-- The figures of the runs that were pruned, so that a replay still reads every run.
-- A row holds one source's runs of one week, as gzipped JSON.
CREATE TABLE crawl_pruned (id {serial}, source TEXT NOT NULL, week_end BIGINT NOT NULL, runs INTEGER NOT NULL, body {bytes} NOT NULL);
CREATE INDEX crawl_pruned_source ON crawl_pruned (source, week_end);

-- Earlier copies of crawl_baselines, from which a replay may start.
CREATE TABLE crawl_checkpoints (source TEXT NOT NULL, at BIGINT NOT NULL, memory TEXT NOT NULL, PRIMARY KEY (source, at));

-- The entries of crawl_queue that belong to an import that has not ended. They do not count yet.
CREATE TABLE crawl_importing (first_id BIGINT PRIMARY KEY, last_id BIGINT NOT NULL);

-- What a run has counted so far, as JSON, and why its wrapper is asked to stop it.
ALTER TABLE crawl_heartbeats ADD COLUMN totals TEXT NOT NULL DEFAULT '';
ALTER TABLE crawl_heartbeats ADD COLUMN stop TEXT NOT NULL DEFAULT '';

-- The findings of a run that were accepted one by one, as JSON. is_accepted stands for all of them.
ALTER TABLE crawl_run_details ADD COLUMN accepted_findings TEXT NOT NULL DEFAULT '';

-- Who acknowledged an alert. Like acked_at they are outside its body, which a pass may write at any time.
ALTER TABLE crawl_alerts ADD COLUMN acked_by TEXT NOT NULL DEFAULT '';
ALTER TABLE crawl_alerts ADD COLUMN ack_note TEXT NOT NULL DEFAULT '';

-- Acknowledgements of what was firing between passes, as JSON. The next pass gives them to their alerts.
CREATE TABLE crawl_acks (id {serial}, source TEXT NOT NULL, body TEXT NOT NULL);

-- Marks the last messages about a source that has been forgotten, which are deleted once they are sent.
ALTER TABLE crawl_outbox ADD COLUMN farewell INTEGER NOT NULL DEFAULT 0;
CREATE INDEX crawl_outbox_farewell ON crawl_outbox (farewell);
