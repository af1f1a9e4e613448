package store

import (
	"context"
	"sync"
)

// Lazy opens a database when it is first needed and, until that works, each time it is needed.
type Lazy struct {
	Target string
	mutex  sync.Mutex
	store  *Store
}

// Get returns the open database.
func (l *Lazy) Get(ctx context.Context) (_ *Store, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.store != nil {
		return l.store, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l.store, err = Open(ctx, l.Target)
	return l.store, err
}

// Use runs some work on the open database.
func (l *Lazy) Use(ctx context.Context, work func(*Store) error) error {
	db, err := l.Get(ctx)
	if err != nil {
		return err
	}
	return work(db)
}

// Ping checks that the database can be read.
func (l *Lazy) Ping(ctx context.Context) error {
	return l.Use(ctx, func(db *Store) error { return db.Ping(ctx) })
}

// Close closes the database, unless it is still being opened.
func (l *Lazy) Close() error {
	if !l.mutex.TryLock() {
		return nil
	}
	defer l.mutex.Unlock()
	if l.store == nil {
		return nil
	}
	return l.store.Close()
}
