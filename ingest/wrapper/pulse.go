package wrapper

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"crawlwatch/ingest/logs"
	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/text"
)

const (
	// A run shorter than this is stored once, finished.
	startDelay = 20 * time.Millisecond
	// Progress is looked for this often, and stored at most this often.
	watchInterval    = 500 * time.Millisecond
	progressInterval = 2 * time.Second
	retryInterval    = crawl.PulseInterval / 3
	maxWaitingPhases = 100
)

// pulse keeps a running run's row, heartbeat and heartbeat file up to date. The
// database is written from a goroutine of its own, so a stuck one holds up nothing else.
type pulse struct {
	reporter *reporter.Reporter
	run      crawl.Run
	entry    *spool.Entry
	file     string
	reader   atomic.Pointer[logs.Reader]
	// firstItemAt is nil until the output has told of an item.
	firstItemAt atomic.Pointer[time.Time]

	mutex      sync.Mutex
	progressAt time.Time
	phases     []crawl.Heartbeat
	lastPhase  crawl.Heartbeat
	phaseSince time.Time
	fileErr    error

	request *stopRequest

	stop    func()
	watched chan struct{}
	storing sync.Mutex
}

func startPulse(r *reporter.Reporter, run crawl.Run, entry *spool.Entry, file string, before *pulse) *pulse {
	ctx, stop := context.WithCancel(context.Background())
	p := &pulse{reporter: r, run: run, entry: entry, file: file, stop: stop, watched: make(chan struct{})}
	if before == nil {
		p.request = &stopRequest{asked: make(chan struct{})}
		p.progressed(run.StartedAt)
	} else {
		p.takeOver(before)
	}
	go p.watch(ctx)
	go p.store(ctx)
	return p
}

// takeOver goes on from the pulse of the slice before. A new slice is no progress, and no new phase.
func (p *pulse) takeOver(before *pulse) {
	before.mutex.Lock()
	defer before.mutex.Unlock()
	p.request, p.progressAt, p.lastPhase, p.phaseSince = before.request, before.progressAt, before.lastPhase, before.phaseSince
	if errors.Is(before.fileErr, bounded.ErrNoAnswer) {
		p.file, p.fileErr = "", before.fileErr
	}
	p.reader.Store(before.reader.Swap(nil))
	if p.lastPhase.Phase != "" {
		entered := p.lastPhase
		entered.RunID, entered.UpdatedAt = p.run.ID, p.phaseSince
		p.phases = []crawl.Heartbeat{entered}
	}
}

func (p *pulse) progressed(at time.Time) {
	var err error
	path := p.file
	if path != "" {
		err = doOnDisk(func() error { return writeHeartbeatFile(path, at) })
	}
	if errors.Is(err, bounded.ErrNoAnswer) {
		p.file = "" // each further try would leave another thread stuck
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.progressAt = at
	if err != nil {
		p.fileErr = err
	}
}

func (p *pulse) notePhase(phase, detail string) {
	beat := crawl.Heartbeat{
		Source: p.run.Source, RunID: p.run.ID, UpdatedAt: crawl.Now(),
		Phase: phase, Detail: text.Clip(detail, secret.MaxUnscrubbedBytes),
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if beat.Phase == p.lastPhase.Phase && beat.Detail == p.lastPhase.Detail {
		return // saying the same again is no progress
	}
	if phase != p.lastPhase.Phase {
		p.phaseSince = beat.UpdatedAt
	}
	// The first line of a phase gives its start and the last its detail; those between are dropped.
	n := len(p.phases)
	between := n >= 2 && p.phases[n-1].Phase == phase && p.phases[n-2].Phase == phase
	if between || n >= maxWaitingPhases {
		p.phases = p.phases[:n-1]
	}
	p.lastPhase, p.phases = beat, append(p.phases, beat)
}

func (p *pulse) watch(ctx context.Context) {
	defer close(p.watched)
	tick, touched := time.Tick(watchInterval), time.Now()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-tick:
		}
		reader := p.reader.Load()
		if reader != nil && reader.Progressed() {
			p.progressed(crawl.Now())
			p.lookForFirstItem(reader)
		}
		if p.entry != nil && time.Since(touched) >= crawl.PulseInterval {
			touched = time.Now()
			p.entry.Touch(touched)
		}
	}
}

func (p *pulse) store(ctx context.Context) {
	started, synced := false, false
	var storedAt, storedProgress time.Time
	if p.reporter.Server == "" {
		go func() { _, _ = p.reporter.Database(context.WithoutCancel(ctx)) }() // ready by the time it is needed
	}
	wait := startDelay
	for bounded.Wait(ctx, wait) {
		wait = watchInterval / 2
		p.mutex.Lock()
		progressAt, newPhase := p.progressAt, len(p.phases) > 0
		p.mutex.Unlock()
		since := time.Since(storedAt)
		newProgress := since >= progressInterval && !progressAt.Equal(storedProgress)
		if !newPhase && !newProgress && since < crawl.PulseInterval {
			continue
		}
		// Failures are not logged here: the scraper's stderr gets one warning, at the end.
		err := bounded.Do(context.WithoutCancel(ctx), reporter.StoreLimit, func(ctx context.Context) error {
			if started {
				return nil
			}
			return p.reporter.Save(ctx, p.reporter.Keep(p.run))
		})
		started = err == nil
		if !started && !synced && p.entry != nil {
			synced = p.entry.Sync() == nil // the spool has the only trace of this run
		}
		if started {
			err = bounded.Do(context.WithoutCancel(ctx), reporter.StoreLimit, func(ctx context.Context) error {
				return p.sendBeats(ctx, true)
			})
		}
		if err != nil {
			wait = retryInterval
			continue
		}
		storedAt, storedProgress = time.Now(), progressAt
	}
}

// sendBeats stores the phases that wait and, if asked, a pulse.
func (p *pulse) sendBeats(ctx context.Context, withPulse bool) error {
	p.storing.Lock()
	defer p.storing.Unlock()
	p.mutex.Lock()
	phases, progressAt := p.phases, p.progressAt
	p.phases = nil
	p.mutex.Unlock()
	beats := phases
	if withPulse {
		beat := crawl.Heartbeat{Source: p.run.Source, RunID: p.run.ID, UpdatedAt: progressAt, Pulse: true}
		reader := p.reader.Load()
		if reader != nil {
			beat.Totals = new(reader.Totals())
		}
		beats = append(beats, beat)
	}
	if len(beats) == 0 {
		return nil
	}
	stop, err := p.reporter.SaveBeats(ctx, beats...)
	p.request.note(stop[p.run.ID])
	if err != nil {
		p.mutex.Lock()
		p.phases = append(phases, p.phases...)
		p.phases = p.phases[max(0, len(p.phases)-maxWaitingPhases):]
		p.mutex.Unlock()
	}
	return err
}

// end stops the pulse and returns what went wrong with the heartbeat file.
func (p *pulse) end() error {
	p.stop()
	_ = doOnDisk(func() error { <-p.watched; return nil }) // it may be stuck on the spool's disk
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.fileErr != nil {
		return fmt.Errorf("heartbeat file: %w", p.fileErr)
	}
	return nil
}
