package collect

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"crawlwatch/internal/crawl"
)

// scrapydJob is named by the path that Scrapyd gives its files: PROJECT/SPIDER/JOB.
type scrapydJob struct{ project, spider, job string }

func (c *collector) scrapydJobs() (jobs []job, err error) {
	logFiles, err := scrapydFiles(filepath.Join(c.options.Scrapyd, "logs"), "*.log{,.gz,.zst,.xz,.bz2}")
	if err != nil {
		return nil, fmt.Errorf("%w; name the folder that holds Scrapyd's logs/PROJECT/SPIDER/JOB.log", err)
	}
	feeds, err := scrapydFiles(filepath.Join(c.options.Scrapyd, "items"), "*.{jl,jsonl}{,.gz,.zst,.xz,.bz2}")
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	names := slices.SortedFunc(maps.Keys(logFiles), func(a, b scrapydJob) int { return logFiles[a].modified.Compare(logFiles[b].modified) })
	sourceOf := scrapydSources(names)
	for _, name := range names {
		source := sourceOf(name)
		if err := crawl.CheckName("the spider's name", source); err != nil {
			c.warn("%s was left out: %v", logFiles[name].path, err)
			continue
		}
		id := idOf(fromScrapyd, source, name.project, name.job)
		jobs = append(jobs, c.jobOf(pair{feed: feeds[name], log: logFiles[name], source: source, id: id}))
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
			files[scrapydJob{project: folders[0], spider: folders[1], job: f.name}] = f
		}
		return err
	}, doublestar.WithFailOnIOErrors(), doublestar.WithFilesOnly())
	return files, err
}

// scrapydSources names a source after its spider, or PROJECT/SPIDER if several projects have one of that name.
func scrapydSources(jobs []scrapydJob) func(scrapydJob) string {
	firstProject, shared := map[string]string{}, map[string]bool{}
	for _, j := range jobs {
		if firstProject[j.spider] == "" {
			firstProject[j.spider] = j.project
		}
		if firstProject[j.spider] != j.project {
			shared[j.spider] = true
		}
	}
	return func(j scrapydJob) string {
		if shared[j.spider] {
			return j.project + "/" + j.spider
		}
		return j.spider
	}
}
