-- Plain tables only: an old SQLite must still be able to open the file and write crawl_runs.
-- A BIGINT time is microseconds since 1970, and 0 is none.

CREATE TABLE crawl_run_details (
    run_id      TEXT PRIMARY KEY,
    detail      TEXT NOT NULL DEFAULT '',
    is_excluded INTEGER NOT NULL DEFAULT 0,
    is_accepted INTEGER NOT NULL DEFAULT 0,
    presumed    INTEGER NOT NULL DEFAULT 0,
    output      TEXT NOT NULL DEFAULT ''
);

-- Runs that are new, changed, unfinished or unreadable.
CREATE TABLE crawl_queue (id {serial}, run_id TEXT, source TEXT NOT NULL);
CREATE INDEX crawl_queue_source ON crawl_queue (source);

-- Every other run, in order: crawl_runs spells its times too many ways to be sorted.
CREATE TABLE crawl_judged (run_id TEXT PRIMARY KEY, source TEXT NOT NULL, at BIGINT NOT NULL);
CREATE INDEX crawl_judged_source ON crawl_judged (source, at);
CREATE INDEX crawl_judged_at ON crawl_judged (at);

CREATE TABLE crawl_heartbeats (
    source        TEXT NOT NULL,
    run_id        TEXT NOT NULL DEFAULT '',
    phase         TEXT NOT NULL DEFAULT '',
    detail        TEXT NOT NULL DEFAULT '',
    updated_at    {time} NOT NULL,
    phase_since   BIGINT NOT NULL DEFAULT 0,
    pulse_at      BIGINT NOT NULL DEFAULT 0,
    stopped_pulse BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, source)
);
CREATE TABLE crawl_phases (run_id TEXT NOT NULL, since BIGINT NOT NULL, phase TEXT NOT NULL, PRIMARY KEY (run_id, since, phase));

CREATE TABLE crawl_sources (source TEXT PRIMARY KEY, state TEXT NOT NULL);
CREATE TABLE crawl_baselines (source TEXT PRIMARY KEY, memory TEXT NOT NULL);

CREATE TABLE crawl_alerts (
    id        TEXT PRIMARY KEY,
    source    TEXT NOT NULL,
    opened_at BIGINT NOT NULL,
    closed_at BIGINT NOT NULL,
    acked_at  BIGINT NOT NULL DEFAULT 0,
    body      TEXT NOT NULL
);
CREATE INDEX crawl_alerts_closed ON crawl_alerts (closed_at);
CREATE INDEX crawl_alerts_source ON crawl_alerts (source, opened_at);

CREATE TABLE crawl_outbox (
    id         {serial},
    event_ids  TEXT NOT NULL,
    channel    TEXT NOT NULL,
    source     TEXT NOT NULL,
    alert_ids  TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    done_at    BIGINT NOT NULL DEFAULT 0,
    fate       TEXT NOT NULL DEFAULT '',
    attempts   INTEGER NOT NULL DEFAULT 0,
    last_error TEXT NOT NULL DEFAULT '',
    body       TEXT NOT NULL
);
CREATE INDEX crawl_outbox_done ON crawl_outbox (done_at);
CREATE INDEX crawl_outbox_source ON crawl_outbox (source, created_at);

-- What a service calls an alert: a Slack thread, a Paperclip issue.
CREATE TABLE crawl_threads (alert_id TEXT NOT NULL, channel TEXT NOT NULL, ref TEXT NOT NULL, PRIMARY KEY (alert_id, channel));
CREATE TABLE crawl_silences (id TEXT PRIMARY KEY, pattern TEXT NOT NULL, reason TEXT NOT NULL, starts_at BIGINT NOT NULL, ends_at BIGINT NOT NULL);

CREATE TABLE crawl_slots (source TEXT PRIMARY KEY, slot BIGINT NOT NULL, holder TEXT NOT NULL);
CREATE TABLE crawl_triggers (source TEXT PRIMARY KEY, requested_at BIGINT NOT NULL);
CREATE TABLE crawl_schedulers (name TEXT PRIMARY KEY, beat_at BIGINT NOT NULL, sources TEXT NOT NULL);

CREATE TABLE crawl_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
