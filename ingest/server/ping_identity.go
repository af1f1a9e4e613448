package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
)

const (
	// retryWindow covers runitor's 21 seconds of retries. Within it, a ping that is identical to the last is a retry.
	retryWindow = 30 * time.Second
	// reusedWithin is how many of a source's latest runs are searched for a rid that has been used before.
	reusedWithin = 50
)

func digest(parts ...any) string {
	const idBytes = 10
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // plain data into a hash cannot fail
	return hex.EncodeToString(hash.Sum(nil)[:idBytes])
}

// identify finds the run that a ping belongs to. A rid only pairs a start with its end: it is the id of the
// first run that has it, and may be used again. Any other run's id follows from the run before it,
// so two servers that race over one retried ping still make one run.
func identify(ctx context.Context, db *store.Store, ping *crawl.Run, isLog bool) (string, error) {
	var previous crawl.Run // the latest run that the ping may belong to
	searched := 1
	if ping.PingID != "" {
		first, err := db.Run(ctx, ping.PingID)
		if errors.Is(err, store.ErrNotFound) {
			return ping.PingID, nil
		}
		if err != nil && !errors.Is(err, store.ErrUnreadable) {
			return "", err
		}
		searched = reusedWithin
		if first.Source == ping.Source {
			previous = first
		}
	}
	latest, err := db.Runs(ctx, ping.Source, searched)
	if err != nil {
		return "", err
	}
	for _, run := range latest {
		if ping.PingID == "" || run.PingID == ping.PingID {
			previous = run
			break
		}
	}

	open := previous.PingDigest != "" && (previous.Status == crawl.Running || previous.Presumed)
	retried := previous.PingDigest == ping.PingDigest && ping.At().Sub(previous.At()).Abs() < retryWindow
	switch {
	case isLog:
		return cmp.Or(previous.ID, "before the first run"), nil
	case retried, open && ping.Status != crawl.Running:
		return previous.ID, nil
	case len(latest) == 0:
		return digest(ping.Source, ping.PingID, ping.PingDigest), nil
	}
	return digest(ping.Source, latest[0].ID, ping.PingID, ping.PingDigest), nil
}
