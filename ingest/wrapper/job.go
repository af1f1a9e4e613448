package wrapper

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"crawlwatch/ingest/envfile"
	"crawlwatch/ingest/measure"
	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
)

// Job is one call of crawl-ingest run. What it leaves unset comes from the source's config.
type Job struct {
	Source  string
	Batch   string
	Command []string

	Feed, LogFile, HeartbeatFile, HeartbeatURL string
	Timeout                                    *time.Duration
	Slice                                      time.Duration
	Retries                                    *int64
	Lock                                       config.LockMode
	Adhoc                                      bool
	// Scheduled claims the schedule's latest slot, so that only one host runs it.
	Scheduled bool
}

// plan is a job with everything looked up.
type plan struct {
	Job
	source         *config.Source
	timeout, slice time.Duration
	retries        int
	lockFile       string
	// Each of these lists the places that one setting may mean.
	feeds, logFiles, statsFiles []string
	configured                  bool // the command is the source's own
	// commandID is empty if the lock covers the whole source, as one does that was asked for.
	commandID string
	// problems are the settings that could not be resolved. The scraper runs without them.
	problems []error
	// unresolved says, by place, why a feed, log or stats file has no usable path.
	unresolved map[string]error
}

func planOf(r *reporter.Reporter, job Job) *plan {
	source := r.Setup.Config.Source(job.Source)
	p := &plan{Job: job, source: source, timeout: source.Timeout, retries: source.Retries, unresolved: map[string]error{}}
	resolve := func(text string, err error) string {
		if err != nil {
			p.problems = append(p.problems, err)
			return ""
		}
		return text
	}
	path := func(flag string, key config.Value) string { return resolve(config.Literal(flag).Or(key).Path()) }
	p.feeds, p.unresolved[crawl.PlaceFeed] = source.FeedPaths(job.Feed)
	p.logFiles, p.unresolved[crawl.PlaceLog] = config.Literal(job.LogFile).Or(source.LogFile).OutputPaths()
	p.statsFiles, p.unresolved[crawl.PlaceStatsFile] = source.StatsFile.OutputPaths()
	p.HeartbeatFile, p.lockFile = path(job.HeartbeatFile, source.HeartbeatFile), path("", source.LockFile)
	heartbeatURL := config.Literal(job.HeartbeatURL).Or(source.HeartbeatURL).Or(config.FromEnvironment("HEARTBEAT_URL"))
	p.HeartbeatURL = resolve(heartbeatURL.Secret())
	if job.Timeout != nil {
		p.timeout = *job.Timeout
	}
	p.slice = cmp.Or(job.Slice, source.Slice)
	if p.slice > 0 && p.slice < crawl.MinSlice {
		p.slice, p.problems = crawl.MinSlice, append(p.problems, errors.New("slice is under 1s, so 1s was used"))
	}
	if job.Retries != nil {
		p.retries = int(min(*job.Retries, config.MaxRetries))
	}
	lockSetting := strings.ToLower(os.Getenv("SCRAPER_LOCK"))
	if job.Lock == "" && slices.Contains([]string{"0", "false", "off"}, lockSetting) {
		p.Lock = config.LockOff
	}
	if len(job.Command) == 0 {
		p.Command, p.configured = source.Command, true
	}
	p.Lock = cmp.Or(p.Lock, source.Lock)
	if p.Lock == "" && !source.LockFile.IsSet() && !p.configured && !p.Scheduled {
		p.commandID = commandID(p.Command)
	}
	p.Lock = cmp.Or(p.Lock, config.LockSkip)
	return p
}

// enter moves the wrapper into a configured command's folder and environment, which the child then inherits.
func (p *plan) enter() error {
	if !p.configured {
		return nil
	}
	pairs, err := envfile.Read(p.source.EnvFile)
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("env_file: %w", err)
		}
	}
	workdir, err := p.source.Workdir.Path()
	if err == nil && workdir != "" {
		err = errors.Join(os.Chdir(workdir), os.Setenv("PWD", workdir))
	}
	if err != nil {
		return fmt.Errorf("workdir: %w", err)
	}
	return nil
}

// childEnvironment adds what crawl-ingest beat needs to find the run from any folder.
func childEnvironment(r *reporter.Reporter, p *plan, runID string) []string {
	added := map[string]string{
		measure.EnvRunID: runID, measure.EnvSource: p.Source, envHeartbeatFile: p.HeartbeatFile,
		config.EnvConfig: r.Setup.Config.Path, config.EnvStateDir: r.Setup.StateDir, config.EnvServer: r.Server, envSlice: "",
	}
	if p.slice > 0 {
		added[envSlice] = p.slice.String()
	}
	if r.Setup.DatabaseGiven || !sqldb.IsPostgres(r.Setup.Database) { // a password in the config stays there
		added[config.EnvDatabase] = r.Setup.Database
	}
	environment := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		_, replaced := added[name]
		return replaced
	})
	for name, value := range added {
		if value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}
