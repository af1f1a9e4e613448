package store

import (
	"context"
	"database/sql"
	"sync"
)

// preparing compiles each statement once, which is a third of SQLite's work on a short one.
// PostgreSQL's driver does that by itself.
type preparing struct {
	on preparer
	// statements are closed with the transaction or the pool.
	statements sync.Map
}

type preparer interface {
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

func (p *preparing) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	known, isKnown := p.statements.Load(query)
	if isKnown {
		return known.(*sql.Stmt), nil
	}
	statement, err := p.on.PrepareContext(ctx, query)
	if err == nil {
		p.statements.Store(query, statement)
	}
	return statement, err
}

func (p *preparing) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := p.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (p *preparing) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := p.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}
