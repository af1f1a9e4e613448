package store

import (
	"strings"

	"crawlwatch/internal/sqldb"
)

// dialect is what the two databases spell differently.
type dialect struct {
	words        *strings.Replacer
	tableExists  string
	triggerCount string
	// triggers feed crawl_queue from every writer of crawl_runs.
	triggers []string
}

func dialectOf(target string) *dialect {
	if sqldb.IsPostgres(target) {
		return &postgres
	}
	return &sqlite
}

const enqueueNew = `INSERT INTO crawl_queue (run_id, source) VALUES (NEW.run_id, coalesce(NEW.source, ''))`

var sqlite = dialect{
	words: strings.NewReplacer(
		"{time}", "TEXT", "{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT", "{bytes}", "BLOB",
		"{same}", "IS", "{maybe_replaced}", "1",
		"{now}", "CAST((julianday('now') - 2440587.5) * 86400000000 AS INTEGER)"),
	tableExists: `SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name = ?`,
	triggerCount: `SELECT count(*) FROM sqlite_master WHERE type = 'trigger'
		AND tbl_name = 'crawl_runs' AND name LIKE 'crawl_enqueue_%'`,
	triggers: []string{
		`DROP TRIGGER IF EXISTS crawl_enqueue_insert`,
		`DROP TRIGGER IF EXISTS crawl_enqueue_update`,
		`CREATE TRIGGER crawl_enqueue_insert AFTER INSERT ON crawl_runs BEGIN ` + enqueueNew + `; END`,
		`CREATE TRIGGER crawl_enqueue_update AFTER UPDATE ON crawl_runs BEGIN ` + enqueueNew + `; END`,
	},
}

var postgres = dialect{
	words: strings.NewReplacer(
		"{time}", "timestamptz", "{serial}", "BIGSERIAL PRIMARY KEY", "{bytes}", "bytea",
		"{same}", "=", "{maybe_replaced}", "xmax <> 0",
		"{now}", "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint"),
	tableExists: `SELECT count(*) FROM pg_tables WHERE tablename = ? AND schemaname = ANY (current_schemas(false))`,
	triggerCount: `SELECT count(*) FROM pg_trigger WHERE tgrelid = to_regclass('crawl_runs')
		AND tgname LIKE 'crawl_enqueue_%'`,
	triggers: []string{
		// SECURITY DEFINER lets a role with rights on crawl_runs alone write through the trigger.
		// Pinning the path, temporary tables last, keeps that role from substituting its own crawl_queue.
		`SELECT set_config('search_path',
		 array_to_string(array(SELECT quote_ident(s) FROM unnest(current_schemas(false)) s), ', ') || ', pg_temp', true)`,
		`CREATE OR REPLACE FUNCTION crawl_enqueue() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT
		 AS 'BEGIN ` + strings.ReplaceAll(enqueueNew, "'", "''") + `; RETURN NULL; END'`,
		`CREATE OR REPLACE TRIGGER crawl_enqueue_insert AFTER INSERT ON crawl_runs FOR EACH ROW EXECUTE FUNCTION crawl_enqueue()`,
		`CREATE OR REPLACE TRIGGER crawl_enqueue_update AFTER UPDATE ON crawl_runs FOR EACH ROW EXECUTE FUNCTION crawl_enqueue()`,
	},
}
