package collect

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

type scrapydSpider struct{ project, spider string }

// scrapydJob is named by the path that Scrapyd gives its files: PROJECT/SPIDER/JOB.
type scrapydJob struct {
	scrapydSpider
	job string
}

// idPrefix shows which project a stored run came from, long after its log is gone.
func (s scrapydSpider) idPrefix() string {
	const projectDigits = 6
	return fromScrapyd + "-" + digest(s.project, projectDigits)
}

func (j *scrapydJob) id(source string) string { return idOf(j.idPrefix(), source, j.job) }

// madeUpID matches the job ids that Scrapyd makes up, as opposed to those that a user gives again and again.
var madeUpID = text.Pattern(`^[0-9a-f]{32}$`)

// idOfProcess tells apart the processes that share a job id, whether each added to the log or replaced it.
func (j *scrapydJob) idOfProcess(before *stored, source string, began time.Time, isFirst bool) string {
	earlier, known := before.runs[withoutSource(j.id(source))]
	isThatOne := earlier.span.From.Equal(stamp(began)) || earlier.presumed && isFirst
	if began.IsZero() || known && isThatOne || !known && isFirst && madeUpID().MatchString(j.job) {
		return j.id(source)
	}
	return idOf(j.idPrefix(), source, j.job, began.Unix())
}

func (c *collector) scrapydJobs(ctx context.Context) (jobs []job, err error) {
	logFiles, err := scrapydFiles(filepath.Join(c.options.Scrapyd, "logs"), "*.log{,.gz,.zst,.xz,.bz2}")
	if err != nil {
		return nil, fmt.Errorf("%w; name the folder that holds Scrapyd's logs/PROJECT/SPIDER/JOB.log", err)
	}
	feeds, err := scrapydFiles(filepath.Join(c.options.Scrapyd, "items"), "*.{jl,jsonl}{,.gz,.zst,.xz,.bz2}")
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	oldestFirst := func(a, b scrapydJob) int { return logFiles[a].modified.Compare(logFiles[b].modified) }
	names := slices.SortedFunc(maps.Keys(logFiles), oldestFirst)
	sources, err := c.scrapydSources(ctx, names)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		source := sources[name.scrapydSpider]
		if err := crawl.CheckName("the spider's name", source); err != nil {
			c.warn("%s was left out: %v", logFiles[name].path, err)
			continue
		}
		jobs = append(jobs, c.jobOf(pair{feed: feeds[name], log: logFiles[name], source: source, scrapyd: &name}))
	}
	return jobs, nil
}

func scrapydFiles(folder, pattern string) (map[scrapydJob]*file, error) {
	_, err := os.Stat(folder)
	if err != nil {
		return nil, err
	}
	files := map[scrapydJob]*file{}
	err = doublestar.GlobWalk(os.DirFS(folder), "*/*/"+pattern, func(path string, _ fs.DirEntry) error {
		f, err := describe(filepath.Join(folder, path))
		if os.IsNotExist(err) {
			return nil // Scrapyd deletes a spider's oldest files as it starts a job
		}
		if err == nil {
			folders := strings.Split(path, "/")
			files[scrapydJob{scrapydSpider: scrapydSpider{project: folders[0], spider: folders[1]}, job: f.name}] = f
		}
		return err
	}, doublestar.WithFailOnIOErrors(), doublestar.WithFilesOnly())
	return files, err
}

// scrapydSources names each source after its spider, or PROJECT/SPIDER if several projects have one of that name.
// A spider keeps the name under which it was first collected.
func (c *collector) scrapydSources(ctx context.Context, jobs []scrapydJob) (map[scrapydSpider]string, error) {
	sources, projects := map[scrapydSpider]string{}, map[string]int{}
	for _, j := range jobs {
		if sources[j.scrapydSpider] == "" {
			sources[j.scrapydSpider] = j.spider
			projects[j.spider]++
		}
	}
	for s := range sources {
		long := s.project + "/" + s.spider
		underShort, shortErr := c.storedRuns(ctx, s.spider)
		underLong, longErr := c.storedRuns(ctx, long)
		if err := cmp.Or(shortErr, longErr); err != nil {
			return nil, err
		}
		shared := projects[s.spider] > 1 || underShort.hasPrefix(fromScrapyd+"-") || underLong.hasPrefix(s.idPrefix())
		if shared && !underShort.hasPrefix(s.idPrefix()) {
			sources[s] = long
		}
	}
	return sources, nil
}
