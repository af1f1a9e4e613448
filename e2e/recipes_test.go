package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

// recipe returns the first block in a language under a heading of docs/recipes.md.
func recipe(t *testing.T, heading, language string) string {
	t.Helper()
	return shapeRecipes(t, heading, language)[0]
}

// shapeRecipes returns the blocks in a language under a heading of docs/recipes.md.
func shapeRecipes(t *testing.T, heading, language string) []string {
	t.Helper()
	return blocksIn(t, sectionOf("recipes.md", "\n### "+heading+"\n", "\n##"), heading, language)
}

func blocksIn(t *testing.T, section, heading, language string) (blocks []string) {
	t.Helper()
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, block[1])
	}
	if blocks == nil {
		t.Fatalf("the manual has no %s under %q", language, heading)
	}
	return blocks
}

// writeScraper makes one that takes the site's items from site.jsonl. More is what it does first.
func (s *site) writeScraper(name, more string) {
	check(s.t, os.Chmod(s.write(name, "#!/bin/sh\n"+more+"\ncat \"$HOME/site.jsonl\" >new.jsonl\n"), 0o755))
}

func TestRecipeForAPipeline(t *testing.T) {
	const heading = "In a pipeline"
	script := blocksIn(t, sectionOf("gate.md", "\n## "+heading+"\n", "\n## "), heading, "sh")[0]
	onBoth(t, func(t *testing.T, s *site) {
		s.writeScraper("scrape", "")
		job := func(items string, code int) string {
			s.write("site.jsonl", items)
			return s.command("sh -c", script).exits(code).out.String()
		}
		const lastGood = 5
		for day := range lastGood + 1 {
			job(goods(day, "#"), 0)
			equal(t, s.read("products.jsonl"), goods(day, "#"))
		}
		contains(t, job(repeated(), heldBack), "items repeat", "60 items, 6 of them distinct", "crawl-checker diff")
		equal(t, []string{s.read("products.jsonl"), s.read("new.jsonl")}, []string{goods(lastGood, "#"), repeated()})
		contains(t, job(goods(7, "#00"), heldBack), "price has changed scale")
		contains(t, job("", heldBack), "volume collapsed")
		equal(t, s.read("products.jsonl"), goods(lastGood, "#"))
		job(goods(8, "#"), 0)
		equal(t, s.read("products.jsonl"), goods(8, "#"))
	})
}

func TestRecipeForGitScraping(t *testing.T) {
	const heading = "Git scraping in CI"
	testkit.Need(t, "git", "the package git")
	s := newSite(t)
	s = s.with("CRAWLWATCH_DB=", "CRAWLWATCH_CONFIG=", "TMPDIR="+t.TempDir())
	s.write(".gitconfig", "[user]\nname = scraper\nemail = scraper@example.com\n[init]\ndefaultBranch = main\n")
	s.writeScraper("start/scrape", "")
	s.ok("sh -ec", "cd start; git init -q; git add .; git commit -qm scraper; git clone -q --bare . ../origin")

	const clone = `rm -rf job; git clone -q --depth 1 "file://$PWD/origin" job; cd job` + "\n"
	script := recipe(t, heading, "sh")
	job := func(daysBack int, items string, code int) string {
		s.write("site.jsonl", items)
		at := time.Now().AddDate(0, 0, -daysBack).Format(time.RFC3339)
		return s.with("GIT_AUTHOR_DATE="+at).command("sh -c", clone+script).exits(code).out.String()
	}
	published := func() string { return s.ok("git -C origin show main:products.jsonl") }
	for back := 6; back > 0; back-- {
		job(back, goods(back, "#"), 0)
	}
	latest := goods(1, "#")
	equal(t, published(), latest)
	job(0, latest, 0) // there is nothing to commit
	contains(t, job(0, repeated(), heldBack), "items repeat")
	third := strings.Join(strings.SplitAfter(goods(0, "#"), "\n")[:20], "")
	contains(t, job(0, third, heldBack), "volume dropped")
	equal(t, published(), latest)

	s.write("allowed.toml", recipe(t, heading, "toml"))
	s.ok("sh -ec", clone+"cp ../allowed.toml crawlwatch.toml; git add .; git commit -qm allow; git push -q")
	job(0, third, 0)
	equal(t, published(), third)

	// With the last commit alone there is nothing to learn from.
	contains(t, job(0, repeated(), heldBack), "items repeat")
	script = strings.Replace(script, "git fetch --unshallow", ":", 1)
	job(0, repeated(), 0)
}

// container is the one in the manifest of the CronJob.
type container struct {
	Command []string
	Env     []struct{ Name, Value string }
	Mounts  []struct {
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
}

func documentedContainer(t *testing.T) container {
	var manifest struct {
		Spec struct {
			Job struct {
				Spec struct {
					Template struct {
						Spec struct{ Containers []container }
					}
				}
			} `yaml:"jobTemplate"`
		}
	}
	check(t, yaml.Unmarshal([]byte(page("docs/cronjob.yaml")), &manifest))
	return manifest.Spec.Job.Spec.Template.Spec.Containers[0]
}

// pod runs the container's command with no config and no database. The folder volume stands for what it mounts.
func (s *site) pod(server, volume string) *process {
	c := documentedContainer(s.t)
	env := []string{"CRAWLWATCH_DB=", "CRAWLWATCH_CONFIG=", "CRAWLWATCH_STATE_DIR="}
	for _, variable := range c.Env {
		value := strings.Replace(variable.Value, c.Mounts[0].Path, volume, 1)
		if value == "" {
			value = token // it comes from the secret
		}
		env = append(env, variable.Name+"="+value)
	}
	c.Command[slices.Index(c.Command, "--server")+1] = server
	return s.with(env...).command(c.Command[0], c.Command[1:]...)
}

// unreliable passes requests on to a server, and drops the connection while away is set.
func unreliable(t *testing.T, server string, away *atomic.Bool) string {
	proxy := httputil.NewSingleHostReverseProxy(testkit.Must(url.Parse(server)))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if away.Load() {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL
}

func TestRecipeForACronJob(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		var away atomic.Bool
		_, server := s.with("CRAWLWATCH_TOKEN=" + token).serve("crawl-ingest serve")
		server = unreliable(t, server, &away)
		s.writeScraper("scrape", "echo begun; "+untilGo+"; rm go")
		day := 0
		run := func(volume string, awayAtStart, awayAtEnd bool) (log string) {
			day++
			s.write("site.jsonl", goods(day, "#"))
			away.Store(awayAtStart)
			pod := s.pod(server, volume).start().awaitOutput("begun")
			if !awayAtStart {
				s.awaitRun("products", crawl.Running)
				s.awaitPulse(s.latest("products").ID)
			}
			away.Store(awayAtEnd)
			s.write("go", "")
			return pod.exits(0).err.String()
		}

		contains(t, page("docs/cronjob.yaml"), "persistentVolumeClaim", "!emptyDir")
		volume := t.TempDir()
		contains(t, run(volume, true, false), "!WARN")
		equal(t, itemsOf(s.runs("products")), []int{60})

		contains(t, run(volume, true, true), "the run waits in the spool")
		s.quiet(1)
		s.gate("products --within 1ms", "too_old")
		run(volume, false, false)
		equal(t, itemsOf(s.runs("products")), []int{60, 60, 60})

		contains(t, run(volume, false, true), "the run waits in the spool")
		cut := s.latest("products").ID
		s.agePulses(3 * time.Minute)
		s.pass()
		s.gate("products", "running")
		s.pass()
		killed := s.latest("products")
		equal(t, []any{killed.ID, killed.Status, killed.Reason, killed.Items}, []any{cut, crawl.Failed, crawl.ReasonKilled, nil})

		run(volume, false, false)
		equal(t, itemsOf(s.runs("products")), []int{60, 60, 60, 60, 60})
		equal(t, []any{s.runs("products")[1].ID, s.runs("products")[1].Status}, []any{cut, crawl.OK})
	})
}
