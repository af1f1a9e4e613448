// Package sqldb connects to SQLite and PostgreSQL, for crawlwatch's tables and for a scraper's own, and to MySQL for the latter.
package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"crawlwatch/internal/secret"
)

// IsPostgres tells a PostgreSQL URL from the path of a SQLite file.
func IsPostgres(target string) bool {
	return strings.HasPrefix(target, "postgres://") || strings.HasPrefix(target, "postgresql://")
}

// passwordOptions are where a URL may have a password, besides after the user's name.
var passwordOptions = []string{"password", "sslpassword"}

// HasPassword is also true for a URL that cannot be read, since that may have one.
func HasPassword(target string) bool {
	if !strings.Contains(target, "://") {
		return false
	}
	parsed, err := url.Parse(target)
	if err != nil {
		return true
	}
	_, afterUser := parsed.User.Password()
	options, err := url.ParseQuery(parsed.RawQuery)
	return afterUser || err != nil || slices.ContainsFunc(passwordOptions, options.Has)
}

// Identity names a database or server without its password.
func Identity(target string) string {
	if !strings.Contains(target, "://") {
		return target
	}
	parsed, err := url.Parse(target)
	if err != nil {
		return "a URL that cannot be read"
	}
	if parsed.User != nil {
		parsed.User = url.User(parsed.User.Username())
	}
	query := parsed.Query()
	for _, option := range passwordOptions {
		query.Del(option)
	}
	parsed.RawQuery = query.Encode()
	return parsed.String()
}

const connectTimeout = 10 * time.Second

// registerPassword leaves alone one that is also a name, since masking the name would give the password away.
func registerPassword(password, user, database string) {
	if password != user && password != database {
		secret.Register(password)
	}
}

// PostgresConfig parses a URL and keeps its password out of every message.
func PostgresConfig(target, application string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(target)
	if err != nil {
		return nil, errors.New("the PostgreSQL URL cannot be read; " +
			"check its options, and percent-encode special characters in its password")
	}
	registerPassword(config.Password, config.User, config.Database)
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	config.RuntimeParams["timezone"] = "UTC" // a time with no zone is UTC
	config.RuntimeParams["application_name"] = application
	return config, nil
}

// idleConnections is how many a pool keeps open.
const idleConnections = 4

// Open prepares a pool; the first query connects. A read-only SQLite file must exist.
func Open(target string, readOnly bool) (*sql.DB, error) {
	if IsMySQL(target) {
		return openMySQL(target)
	}
	if !IsPostgres(target) {
		return openSQLite(target, readOnly)
	}
	config, err := PostgresConfig(target, "crawlwatch")
	if err != nil {
		return nil, err
	}
	if readOnly {
		// Someone else's database may be behind PgBouncer, where a prepared statement outlives its client.
		config.DefaultQueryExecMode = pgx.QueryExecModeExec
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxIdleConns(idleConnections)
	return db, nil
}

// OnReply calls heard whenever bytes arrive from the server, which tells a slow server from a silent one.
func OnReply(config *pgx.ConnConfig, heard func()) {
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &listeningConn{Conn: conn, heard: heard}, nil
	}
}

type listeningConn struct {
	net.Conn
	heard func()
}

func (c *listeningConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	if n > 0 {
		c.heard()
	}
	return n, err
}
