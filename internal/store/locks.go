package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
)

func lockKey(name string) int64 {
	hash := fnv.New64a()
	hash.Write([]byte("crawlwatch " + name))
	return int64(hash.Sum64() >> 1)
}

// SessionLock is a PostgreSQL advisory lock on a connection of its own. It ends with that connection.
type SessionLock struct {
	conn *pgx.Conn
	key  int64
}

// ConnectLock opens the connection for a named lock. Others see holder as the lock's owner.
// heard, if not nil, is called once the server has sent anything.
func ConnectLock(ctx context.Context, target, name, holder string, heard func()) (*SessionLock, error) {
	config, err := sqldb.PostgresConfig(target, holder)
	if err != nil {
		return nil, err
	}
	if heard != nil {
		sqldb.OnReply(config, sync.OnceFunc(heard))
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	lock := &SessionLock{conn: conn, key: lockKey(name)}
	// An idle holder must stay connected, and a vanished host must not hold the lock for hours.
	_, err = conn.Exec(ctx, `SET idle_session_timeout = 0; SET tcp_keepalives_idle = 60;
		SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 6`)
	if err != nil {
		lock.Close()
		return nil, err
	}
	return lock, nil
}

// Try takes the lock or names its holder.
func (l *SessionLock) Try(ctx context.Context) (taken bool, holder string, err error) {
	err = l.conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1)`, l.key).Scan(&taken)
	if err != nil || taken {
		return taken, "", err
	}
	var name *string
	err = l.conn.QueryRow(ctx, `SELECT max(a.application_name) FROM pg_locks l JOIN pg_stat_activity a USING (pid)
		WHERE l.locktype = 'advisory' AND l.granted AND l.objsubid = 1 AND (l.classid::bigint << 32 | l.objid::bigint) = $1
		AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())`, l.key).Scan(&name)
	if err == nil && name == nil { // its holder has just ended
		return l.Try(ctx)
	}
	if name != nil {
		holder = cmp.Or(*name, "another session")
	}
	return false, holder, err
}

// Close releases the lock before it returns, if the server answers.
func (l *SessionLock) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	// Failing either way, the lock ends with the connection.
	_, _ = l.conn.Exec(ctx, `SELECT pg_advisory_unlock_all()`)
	_ = l.conn.Close(ctx)
}

// ErrStandby says that another checker is acting.
var ErrStandby = errors.New("another checker is making a pass")

// Lead is the right to judge and deliver, which one checker holds at a time.
type Lead struct {
	store *Store
	// token fences off a checker that lost its connection, and so its lock, without noticing.
	token   string
	Release func()
}

const checkerLock = "checker"

// TakeLead waits up to patience for the checker's lock, and then returns ErrStandby.
func (s *Store) TakeLead(ctx context.Context, patience time.Duration) (*Lead, error) {
	release, err := s.lock(ctx, checkerLock, patience)
	if errors.Is(err, errHeld) {
		return nil, ErrStandby
	}
	if err != nil {
		return nil, err
	}
	lead := &Lead{store: s, token: crawl.NewID(), Release: release}
	if err := s.setMeta(ctx, metaLeader, lead.token); err != nil {
		release()
		return nil, err
	}
	return lead, nil
}

var errHeld = errors.New("the lock is held")

const forever = time.Duration(math.MaxInt64)

// lock waits up to patience for a named lock that ends with this process, and then returns errHeld.
func (s *Store) lock(ctx context.Context, name string, patience time.Duration) (release func(), err error) {
	const retryEvery = 10 * time.Millisecond
	try, release, err := s.openLock(ctx, name)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	for {
		taken, err := try()
		switch {
		case taken:
			return release, nil
		case err != nil:
		case time.Since(began) >= patience:
			err = errHeld
		case !bounded.Wait(ctx, retryEvery):
			err = ctx.Err()
		}
		if err != nil {
			release()
			return nil, err
		}
	}
}

func (s *Store) openLock(ctx context.Context, name string) (try func() (bool, error), release func(), err error) {
	if s.dialect == &postgres {
		lock, err := ConnectLock(ctx, s.target, name, "crawl-checker", nil)
		if err != nil {
			return nil, nil, err
		}
		return func() (bool, error) {
			taken, _, err := lock.Try(ctx)
			return taken, err
		}, lock.Close, nil
	}
	// A file of its own: closing any descriptor of the database would drop SQLite's locks on it.
	file, err := sqldb.OpenLock(s.target, name, true)
	if err != nil {
		return nil, nil, fmt.Errorf("the %s's lock: %w", name, err)
	}
	unlock := func() {
		_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) // a child that is being started has a copy of the descriptor
		_ = file.Close()
	}
	return func() (bool, error) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return false, nil
		}
		return err == nil, err
	}, unlock, nil
}
