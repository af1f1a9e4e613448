package collect

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"crawlwatch/ingest/feed"
	"crawlwatch/ingest/measure"
	"crawlwatch/internal/config"
	"crawlwatch/internal/text"
)

// version is a file as one commit left it.
type version struct {
	commit string
	at     time.Time
	// blob is empty if the commit deleted the file.
	blob, path string
}

// repository runs git in a folder.
type repository struct {
	folder string
	// One git cat-file answers for every version.
	catFile *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
}

// commits returns a job for each version of a tracked file. The caller calls done, even after an error.
func (c *collector) commits(ctx context.Context) (jobs []job, done func(), err error) {
	repo, path := repositoryOf(c.options.Git)
	versions, err := repo.versions(ctx, path)
	if err != nil {
		return nil, repo.close, fmt.Errorf("%s: %w", c.options.Git, err)
	}
	shallow, _ := repo.output(ctx, "rev-parse", "--is-shallow-repository") // it is only for the warning
	if strings.TrimSpace(shallow) == "true" {
		c.warn("this clone is shallow, so it lacks the earlier commits; git fetch --unshallow brings them")
	}
	source := c.source(ctx, c.options.Source)
	if source.Rules.MaxAge == 0 && source.Schedule == nil {
		c.result.Advice = "A gap between commits is not taken for a missed run; set max_age to be told when they stop."
	}
	for _, v := range versions {
		// A rebase changes the commit's id, and neither of these.
		id := idOf(fromGit, c.options.Source, v.at.Unix(), v.blob)
		read := func(ctx context.Context) ([]found, error) {
			place, err := repo.read(ctx, source, v)
			run := c.newRun(id, c.options.Source, measure.Span{From: v.at})
			run.OnChange = true
			evidence := measure.Evidence{Feed: place}
			return []found{{runs: evidence.Runs(run)}}, err
		}
		if text.Plausible(v.at) {
			jobs = append(jobs, job{source: c.options.Source, id: id, read: read})
		}
	}
	return jobs, repo.close, nil
}

// repositoryOf starts from the nearest folder that exists: the file may have been deleted, or the clone be bare.
func repositoryOf(path string) (repo *repository, within string) {
	folder, within := filepath.Dir(path), filepath.Base(path)
	for {
		_, err := os.Stat(folder)
		if !os.IsNotExist(err) || folder == filepath.Dir(folder) {
			return &repository{folder: folder}, within
		}
		folder, within = filepath.Dir(folder), filepath.Join(filepath.Base(folder), within)
	}
}

func (r *repository) command(ctx context.Context, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "git", slices.Concat([]string{"--literal-pathspecs", "-C", r.folder}, args)...)
}

func (r *repository) output(ctx context.Context, args ...string) (string, error) {
	output, err := r.command(ctx, args...).Output()
	if failure, ran := errors.AsType[*exec.ExitError](err); ran {
		complaint, _, _ := strings.Cut(string(failure.Stderr), "\n")
		err = fmt.Errorf("git %s: %s", args[0], text.Line(complaint))
	}
	return string(output), err
}

// versions follows the file through its renames. They are oldest first.
func (r *repository) versions(ctx context.Context, path string) (versions []version, err error) {
	output, err := r.output(ctx, "log", "--follow", "--raw", "--root", "--no-abbrev", "-z", "--no-show-signature", "--no-color",
		"--format=%H %at", "--", path)
	if err != nil {
		return nil, err
	}
	var v version
	// For each commit: "COMMIT TIME", ":MODE MODE BLOB BLOB STATUS", and a path, or two after a rename or a copy.
	for tokens := strings.Split(output, "\x00"); len(tokens) > 1; tokens = tokens[1:] {
		words := strings.Fields(tokens[0])
		const commitWords, changeWords = 2, 5
		if len(words) == commitWords {
			seconds, _ := strconv.ParseInt(words[1], 10, 64) // a commit with no sound time is left out
			v = version{commit: words[0], at: time.Unix(seconds, 0)}
		}
		if len(words) != changeWords {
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
		if len(versions) == 0 && filepath.Base(v.path) != filepath.Base(path) {
			return nil, errors.New("it is a folder; name one file, or collect the files in it with --feed")
		}
		if words[2] != words[3] { // otherwise only its name or mode changed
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

func (r *repository) read(ctx context.Context, source *config.Source, v version) (measure.Place, error) {
	const shortID = 10
	name := v.commit[:shortID] + ":" + v.path
	if v.blob == "" {
		return measure.Place{Reading: measure.NoItems("feed " + name), Notes: []string{"this commit deleted " + v.path}}, nil
	}
	blob, err := r.blob(ctx, v.blob)
	if err != nil {
		return measure.Place{}, fmt.Errorf("git cat-file %s: %w", name, err)
	}
	defer blob.Close()
	content, err := blob.Content()
	if err != nil {
		return measure.Place{}, err
	}
	return measure.Within(ctx, measure.FeedLimit, func(ctx context.Context) measure.Place {
		return measure.Feed(ctx, source, feed.Part{Path: name, Content: content})
	}), nil
}

func (r *repository) blob(ctx context.Context, id string) (*feed.Capture, error) {
	if r.catFile == nil {
		if err := r.startCatFile(ctx); err != nil {
			return nil, err
		}
	}
	_, err := fmt.Fprintln(r.ask, id)
	if err != nil {
		return nil, err
	}
	header, err := r.answers.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int64
	_, err = fmt.Sscanf(header, id+" blob %d", &size)
	if err != nil {
		return nil, fmt.Errorf("the answer was %q", strings.TrimSpace(header))
	}
	blob, err := feed.CaptureAll(io.LimitReader(r.answers, size))
	if err != nil {
		return nil, err
	}
	_, err = r.answers.ReadByte() // the line end after it, which also shows that the blob was whole
	if err != nil {
		blob.Close()
		return nil, err
	}
	return blob, nil
}

func (r *repository) startCatFile(ctx context.Context) error {
	command := r.command(ctx, "cat-file", "--batch")
	ask, askErr := command.StdinPipe()
	answers, answerErr := command.StdoutPipe()
	err := errors.Join(askErr, answerErr)
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		r.catFile, r.ask, r.answers = command, ask, bufio.NewReader(answers)
	}
	return err
}

func (r *repository) close() {
	if r.catFile != nil {
		_ = r.catFile.Process.Kill() // it only reads, and may be in the middle of an answer
		_ = r.catFile.Wait()
	}
}
