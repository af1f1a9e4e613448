package collect

import (
	"fmt"
	"log/slog"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/config"
	"crawlwatch/internal/testkit"
)

// In a script, "scrape FILE N" writes N items that no other scrape has, "day N" sets the date,
// and "lfs FILE" does what Git LFS would do to a file that is added.
const gitTools = `
day() { export GIT_AUTHOR_DATE="2026-03-$(printf %02d $1)T06:00:00Z"; }
commit() { day $1; git add -A; git commit -qm data; }
scrape() { seq $2 | sed "s/.*/{\"id\":\"$2-&\"}/" >"$1"; }
lfs() {
	id=$(sha256sum <$1 | cut -c1-64); size=$(wc -c <$1); folder=.git/lfs/objects/$(echo $id | sed -E 's,(..)(..).*,\1/\2,')
	mkdir -p $folder; mv $1 $folder/$id
	printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n' $id $size >$1
}
`

// clone is a repository, and a database to collect it into.
type clone struct {
	*testing.T
	dir      string
	reporter *reporter.Reporter
}

func newClone(t *testing.T, script string) clone {
	testkit.Need(t, "git", "the package git")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", testkit.Write(t, t.TempDir(), "config", "[user]\nname = scraper\nemail = scraper@example.com\n"))
	setup := &config.Setup{Config: config.Empty(), Database: filepath.Join(t.TempDir(), "runs.db"), StateDir: t.TempDir()}
	c := clone{t, t.TempDir(), reporter.New(setup, "", slog.Default())}
	t.Cleanup(c.reporter.Close)
	c.run("git init -qb main; " + script)
	return c
}

func (c clone) run(script string) {
	c.Helper()
	command := exec.CommandContext(c.Context(), "sh", "-ec", gitTools+script)
	command.Dir = c.dir
	if output, err := command.CombinedOutput(); err != nil {
		c.Fatalf("%v: %s", err, output)
	}
}

func (c clone) collect(file string) (Result, error) {
	now := time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC)
	return Collect(c.Context(), c.reporter, Options{Source: "a", Git: filepath.Join(c.dir, file)}, now)
}

// items are the counts of the stored runs, oldest first.
func (c clone) items() (items []*int64) {
	db := testkit.Must(c.reporter.Database(c.Context()))
	queue := testkit.Must(db.Queue(c.Context(), "a", time.Time{}))
	for runs, err := range db.History(c.Context(), queue, time.Time{}) {
		testkit.Check(c, err)
		for _, run := range runs {
			items = append(items, run.Items)
		}
	}
	return items
}

func TestGitRunsAreWhatTheBranchHeld(t *testing.T) {
	const fork = `scrape a.jl 10; commit 1; git checkout -qb side; scrape a.jl 3; commit 5; git checkout -q main; `
	const diverge = fork + `scrape a.jl 11; commit 2; day 6; `
	for name, c := range map[string]struct {
		script string
		want   []int
	}{
		"a discarded side":   {diverge + `git merge -s ours side`, []int{10, 11}},
		"emptied in a merge": {diverge + `git merge --no-commit -s ours side; : >a.jl; commit 6`, []int{10, 11, 0}},
		"deleted in a merge": {diverge + `git merge --no-commit -s ours side; rm a.jl; commit 6`, []int{10, 11, 0}},
		"an older side wins": {fork + `scrape a.jl 11; commit 7; day 8; git merge -X theirs side`, []int{10, 11, 3}},
		"an old commit picked": {
			fork + `scrape a.jl 11; commit 7; git cherry-pick -X theirs side`, []int{10, 11, 3},
		},
		"in one second":         {`for n in 4 2 5 1 3; do scrape a.jl $n; commit 1; done`, []int{4, 2, 5, 1, 3}},
		"renamed last":          {`scrape b.jl 10; commit 1; scrape b.jl 11; commit 2; mv b.jl a.jl; commit 3`, []int{10, 11}},
		"begun as a copy":       {`scrape b.jl 10; commit 1; scrape b.jl 11; commit 2; cp b.jl a.jl; commit 3`, []int{11}},
		"renamed on a side":     {`scrape b.jl 10; commit 1; git checkout -qb side; mv b.jl a.jl; commit 2; git checkout main; git merge --no-ff side`, []int{10}},
		"moved into Git LFS":    {`scrape a.jl 10; commit 1; scrape a.jl 11; lfs a.jl; commit 2`, []int{10, 11}},
		"with lfs.storage set":  {`scrape a.jl 10; lfs a.jl; commit 1; mv .git/lfs .git/big; git config lfs.storage big`, []int{10}},
		"with a user's options": {diverge + `git config log.diffMerges combined; git merge -X theirs side`, []int{10, 11, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			repo := newClone(t, c.script)
			testkit.Must(repo.collect("a.jl"))
			testkit.Equal(t, repo.items(), c.want)
			testkit.Equal(t, testkit.Must(repo.collect("a.jl")).Collected, 0)
		})
	}
}

func TestGitSaysHowToAddEarlierRuns(t *testing.T) {
	const old = `scrape é.jl 10; commit 1; scrape é.jl 11; commit 2; `
	for name, c := range map[string]struct{ script, says, oldFile string }{
		"renamed and scraped":     {old + `rm é.jl; scrape a.jl 12; commit 3`, "which deleted é.jl;", "é.jl"},
		"the old file went later": {old + `scrape a.jl 12; commit 3; rm é.jl; commit 4`, "!deleted", "é.jl"},
		"brought by a merge": {`touch README; commit 1; git checkout -qb side; scrape a.jl 10; commit 2; scrape a.jl 11; commit 3
			git checkout main; git merge --no-ff --no-commit side; scrape a.jl 12; commit 4`, "!deleted", "a.jl"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := newClone(t, c.script)
			result := testkit.Must(repo.collect("a.jl"))
			said := fmt.Sprint(result.Warnings, result.Advice)
			testkit.Contains(t, said, "the history begins at commit", c.says)
			testkit.Must(repo.collect(c.oldFile + regexp.MustCompile(`@\w+`).FindString(said)))
			testkit.Equal(t, repo.items(), []int{10, 11, 12})
		})
	}
}

func TestGitLFSObjectsThatAreNotFetchedYet(t *testing.T) {
	repo := newClone(t, `for n in 1 2; do scrape a.jl 1$n; lfs a.jl; commit $n; done; mv .git/lfs .git/older
		scrape a.jl 13; lfs a.jl; commit 3; mv .git/lfs .git/newest; git worktree add -q linked`)
	_, err := repo.collect("a.jl")
	testkit.Contains(t, err, "git lfs fetch --all")
	testkit.Equal(t, repo.items(), nil)

	repo.run("mv .git/newest .git/lfs")
	testkit.Contains(t, testkit.Must(repo.collect("a.jl")).Warnings, "left out", "git lfs fetch --all")
	testkit.Equal(t, repo.items(), []int{13})

	repo.run("cp -R .git/older/objects .git/lfs")
	testkit.Equal(t, testkit.Must(repo.collect("linked/a.jl")).Warnings, nil)
	testkit.Equal(t, repo.items(), []int{11, 12, 13})
}
