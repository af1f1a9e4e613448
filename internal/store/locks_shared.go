package store

import "context"

// TryPart shares the lock with others who do so, and takes a lock of its own for one part of what that covers.
func (l *SessionLock) TryPart(ctx context.Context, part string) (taken bool, holder string, err error) {
	err = l.conn.QueryRow(ctx, `SELECT pg_try_advisory_lock_shared($1)`, l.key).Scan(&taken)
	if err == nil && !taken {
		taken, holder, err = l.Try(ctx) // for the holder's name
		if taken {                      // it has just ended
			_, err = l.conn.Exec(ctx, `SELECT pg_advisory_lock_shared($1), pg_advisory_unlock($1)`, l.key)
		}
	}
	if err != nil || !taken {
		return false, holder, err
	}
	return (&SessionLock{conn: l.conn, key: lockKey(part)}).Try(ctx)
}
