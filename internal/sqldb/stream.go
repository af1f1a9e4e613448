package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"modernc.org/sqlite"
)

// Stream is a query whose rows are taken one at a time.
type Stream struct {
	// Columns are expressions, each of which is scanned into its cell. A cell must copy what it keeps.
	Columns []string
	Cells   []sql.Scanner
	// From is the query from that word on, and Args are its parameters.
	From string
	Args []any
	// Visit is called when the cells hold a row.
	Visit func()
}

// FromServer runs the query on PostgreSQL or MySQL.
func (s Stream) FromServer(ctx context.Context, db Querier) error {
	places := make([]any, len(s.Cells))
	for i, cell := range s.Cells {
		places[i] = cell
	}
	return Each(ctx, db, "SELECT "+strings.Join(s.Columns, ", ")+" "+s.From, s.Args, func(row *sql.Rows) error {
		err := row.Scan(places...)
		if err == nil {
			s.Visit()
		}
		return err
	})
}

// FromSQLite runs the query on a file that was opened read-only. The driver can interrupt only the search for a first row,
// and a later search that never ended would keep its lock. So there is one row, and SQLite hands the values to a function.
func (s Stream) FromSQLite(ctx context.Context, db Querier) error {
	const columnsPerCall = 500 // a function takes 1,000 arguments, and a table may have 2,000 columns
	id := rand.Int64()
	receivers.Store(id, &receiver{Stream: s})
	defer receivers.Delete(id)
	var calls []string
	for columns := range slices.Chunk(s.Columns, columnsPerCall) {
		first := len(calls) * columnsPerCall
		calls = append(calls, fmt.Sprintf("%s(%d, %d, %s)", receiveFunction, id, first, strings.Join(columns, ", ")))
	}
	query := "SELECT count(" + strings.Join(calls, " + ") + ") " + s.From
	return Each(ctx, db, query, s.Args, func(*sql.Rows) error { return nil })
}

// receiveFunction takes a receiver's id, the index of a column, and the values from that column on.
const receiveFunction = "crawlwatch_receive"

// receivers holds, by id, one for each query that is under way.
var receivers sync.Map

type receiver struct {
	Stream
	scanned int // of the current row's cells
}

// readerDriver is SQLite with the function that a Stream needs.
var readerDriver = sync.OnceValue(func() *sqlite.Driver {
	const anyNumber = -1
	reader := &sqlite.Driver{}
	reader.MustRegisterFunction(receiveFunction, &sqlite.FunctionImpl{NArgs: anyNumber, Scalar: receive, VolatileArgs: true})
	return reader
})

var errNoReceiver = errors.New(receiveFunction + " is not for use in queries")

func receive(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	const leading = 2
	if len(args) < leading {
		return nil, errNoReceiver
	}
	id, _ := args[0].(int64)
	first, _ := args[1].(int64)
	found, _ := receivers.Load(id)
	r, known := found.(*receiver)
	if !known {
		return nil, errNoReceiver
	}
	return nil, r.take(r.Cells[first:], args[leading:])
}

func (r *receiver) take(cells []sql.Scanner, values []driver.Value) error {
	for i, value := range values {
		err := cells[i].Scan(value)
		if err != nil {
			return err
		}
	}
	r.scanned += len(values)
	if r.scanned == len(r.Cells) {
		r.scanned = 0
		r.Visit()
	}
	return nil
}
