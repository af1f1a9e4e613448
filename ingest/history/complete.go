package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
)

// completer gives the parsed runs, in their order, what their rows left out.
type completer struct {
	source string
	config *config.Config
	now    time.Time
	rows   int
	// timeless counts the rows with no time, by content, so that equal ones stay apart.
	timeless map[string]int
	earlier  *earlierImports
}

func (c *completer) completeAll(ctx context.Context, rows []row) ([]crawl.Run, error) {
	runs := make([]crawl.Run, len(rows))
	for i := range rows {
		row := &rows[i]
		hadID := row.run.ID != ""
		if row.err == nil {
			row.err = c.complete(&row.run)
		}
		switch {
		case row.err != nil && row.json == nil:
			return nil, fmt.Errorf("run %q: %w", row.run.ID, row.err)
		case row.err != nil:
			return nil, fmt.Errorf("line %d: %w", row.line, row.err)
		}
		if !hadID {
			if err := c.earlier.reuseID(ctx, &row.run); err != nil {
				return nil, err
			}
		}
		runs[i] = keep.Run(row.run, c.config.Privacy(row.run.Source))
	}
	return runs, nil
}

func (c *completer) complete(run *crawl.Run) (err error) {
	run.Source = cmp.Or(run.Source, c.source)
	if run.Source == "" {
		return errors.New("it names no source; add one, or pass --source")
	}
	if run.ID == "" {
		run.ID, err = c.idOf(run)
	}
	if err != nil {
		return err
	}
	if run.FinishedAt.IsZero() && run.Status != crawl.Running {
		run.FinishedAt = run.StartedAt // an old run did not end just now
	}
	c.rows++
	if err := run.Prepare(c.now.Add(time.Duration(c.rows) * time.Microsecond)); err != nil {
		return err
	}
	run.Placed = time.Time{}
	return nil
}

const idBytes = 10

// idOf gives a run an id that follows from its content, so that importing again changes nothing.
func (c *completer) idOf(run *crawl.Run) (string, error) {
	// Only what was imported under an id before may go into it, or a repeat would be a new run.
	figures := run.Figures
	figures.Dropped = nil
	content, err := json.Marshal([]any{run.Source, run.StartedAt, run.FinishedAt, cmp.Or(run.Status, crawl.OK), figures})
	if run.At().IsZero() {
		c.timeless[string(content)]++
		content = fmt.Append(content, c.timeless[string(content)])
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:idBytes]), err
}
