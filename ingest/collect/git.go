package collect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"crawlwatch/ingest/measure"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// version is a file as one commit left it. Its blob is empty if the commit deleted it.
type version struct {
	commit, blob, path string
	parents            []string
	at                 time.Time
}

// repository is a folder to run git in.
type repository string

var fileAtCommit = text.Pattern(`^(.+)@([0-9a-f]{7,64})$`)

// commits returns a job for each version of a tracked file.
func (c *collector) commits(ctx context.Context) (jobs []job, err error) {
	file, last := c.options.Git, "HEAD"
	if named := fileAtCommit().FindStringSubmatch(file); named != nil {
		file, last = named[1], named[2]
	}
	repo, path := repositoryOf(file)
	versions, err := repo.versions(ctx, last, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.options.Git, err)
	}
	source := c.source(ctx, c.options.Source)
	if source.Rules.MaxAge == 0 && source.Schedule == nil {
		c.result.Advice = "A gap between commits is not taken for a missed run; set max_age to be told when they stop.\n"
	}
	c.tellBeginning(ctx, repo, versions[0])
	warnOfLFS := sync.OnceFunc(func() { c.warn("left out each earlier version whose %v", errNotFetched) })
	var previous time.Time
	for i, v := range versions {
		// A rebase changes the commit's id, and neither of these.
		id := idOf(fromGit, c.options.Source, v.at.Unix(), v.blob)
		// A commit that was picked or rebased keeps its old date, yet replaces the one before it.
		at := crawl.Latest(v.at, previous.Add(time.Millisecond))
		if at.Before(c.now) {
			previous = at
		}
		read := func(ctx context.Context) ([]found, error) {
			place, err := repo.read(ctx, source, v)
			// Stored as blind, it would not be read again. Without the newest, an older one would pass for it.
			if errors.Is(err, errNotFetched) && i < len(versions)-1 {
				warnOfLFS()
				return nil, nil
			}
			run := c.newRun(id, c.options.Source, measure.Span{From: at})
			run.OnChange = true
			evidence := measure.Evidence{Feed: place}
			return []found{{runs: evidence.Runs(run)}}, err
		}
		if text.Plausible(v.at) {
			jobs = append(jobs, job{source: c.options.Source, id: id, read: read})
		}
	}
	return jobs, nil
}

// tellBeginning says where earlier runs may be. Git sees no rename if the content changed too, and a guess could be other data.
func (c *collector) tellBeginning(ctx context.Context, repo repository, first version) {
	shallow, _ := repo.output(ctx, "rev-parse", "--is-shallow-repository") // it is only for the warning
	if shallow == "true" {
		c.warn("this clone is shallow, so it lacks the earlier commits; git fetch --unshallow brings them")
	}
	if len(first.parents) == 0 {
		return
	}
	deleted, _ := repo.output(ctx, "diff-tree", "-r", "--name-only", "--diff-filter=D", first.parents[0], first.commit) // likewise
	const begins = "the history begins at commit %.10s%s; if another file or branch held earlier runs, add them with --git OLD_FILE@%.10s"
	if deleted != "" {
		c.warn(begins, first.commit, fmt.Sprintf(", which deleted %.300s", strings.ReplaceAll(deleted, "\n", ", ")), first.parents[0])
	} else { // if a merge brought the file, its past is on the branch that was merged
		c.result.Advice += fmt.Sprintf("Note: "+begins, first.commit, "", first.parents[len(first.parents)-1])
	}
}

// repositoryOf starts from the nearest folder that exists: the file may have been deleted, or the clone be bare.
func repositoryOf(path string) (repo repository, within string) {
	folder, within := filepath.Dir(path), filepath.Base(path)
	for {
		_, err := os.Stat(folder)
		if !os.IsNotExist(err) || folder == filepath.Dir(folder) {
			return repository(folder), within
		}
		folder, within = filepath.Dir(folder), filepath.Join(filepath.Base(folder), within)
	}
}

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	options := []string{"--literal-pathspecs", "-c", "core.quotePath=false", "-C", string(r)}
	return exec.CommandContext(ctx, "git", slices.Concat(options, args)...)
}

func (r repository) output(ctx context.Context, args ...string) (string, error) {
	output, err := r.command(ctx, args...).Output()
	if failure, ran := errors.AsType[*exec.ExitError](err); ran {
		complaint, _, _ := strings.Cut(string(failure.Stderr), "\n")
		err = fmt.Errorf("git %s: %s", args[0], text.Line(complaint))
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

// versions are what the branch held, through the file's renames, oldest first. A side branch counts only as what its merge left.
func (r repository) versions(ctx context.Context, last, path string) (versions []version, err error) {
	output, err := r.output(ctx, "log", "--first-parent", "--diff-merges=first-parent", "--follow", "--raw", "--root", "-z",
		"--no-abbrev", "--no-relative", "--no-show-signature", "--no-color", "--format=%H 0%at %P", last, "--", path)
	if err != nil {
		return nil, err
	}
	v, isFile := version{}, false
	// For each commit: "COMMIT TIME PARENTS", ":MODE MODE BLOB BLOB STATUS", and a path, or two after a rename or a copy.
	for tokens := strings.Split(output, "\x00"); len(tokens) > 1; tokens = tokens[1:] {
		words := strings.Fields(tokens[0])
		if !strings.HasPrefix(words[0], ":") {
			seconds, _ := strconv.ParseInt(words[1], 10, 64) // with no sound time it is 0, and the commit is left out
			v = version{commit: words[0], at: time.Unix(seconds, 0), parents: words[2:]}
			continue
		}
		status := words[4][0]
		if status == 'R' || status == 'C' {
			tokens = tokens[1:]
		}
		tokens = tokens[1:]
		v.blob, v.path = words[3], tokens[0]
		if status == 'D' {
			v.blob = ""
		}
		isFile = isFile || filepath.Base(v.path) == filepath.Base(path)
		if !isFile {
			return nil, errors.New("it is a folder; name one file, or collect the files in it with --feed")
		}
		if words[2] != words[3] || status == 'C' { // otherwise only its name or mode changed
			versions = append(versions, v)
		}
		if status == 'C' {
			break // what went before is the history of a file that was merely like it
		}
	}
	if len(versions) == 0 {
		return nil, errors.New("no commit has this file")
	}
	slices.Reverse(versions)
	return versions, nil
}
