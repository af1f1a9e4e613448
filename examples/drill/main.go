// Command drill breaks a real little scraper and shows crawlwatch catching it.
// With --serve it leaves the dashboard running on a made-up fleet.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"crawlwatch/examples/shop"
	"crawlwatch/internal/rig"
)

func main() {
	serve := flag.Bool("serve", false, "leave the dashboard running on an example fleet")
	listen := flag.String("listen", "127.0.0.1:8471", "the dashboard's address")
	scrapeFrom := flag.String("scrape", "", "be the scraper, starting at this URL")
	flag.Parse()
	log.SetFlags(0)
	var err error
	if *scrapeFrom != "" {
		err = scrape(*scrapeFrom, "products.jsonl")
	} else {
		err = run(*serve, *listen)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// stage is a throwaway installation, with stand-ins for Slack and the dead-man service.
type stage struct {
	dir            string
	slack, deadMan *rig.Receiver
}

func (s *stage) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(s.dir, program), append([]string{"--quiet"}, args...)...)
	command.Dir, command.Stdout, command.Stderr = s.dir, os.Stdout, os.Stderr
	command.Env = append(rig.Environment(s.dir, s.dir), "ALERT_WEBHOOK_URL="+s.slack.URL, "CHECKER_HEARTBEAT_URL="+s.deadMan.URL)
	return command
}

func (s *stage) write(name, content string) error {
	return os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600)
}

func run(serve bool, listen string) error {
	dir, err := os.MkdirTemp("", "crawlwatch-drill-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := &stage{dir: dir, slack: rig.NewReceiver(nil), deadMan: rig.NewReceiver(nil)}
	defer s.slack.Close()
	defer s.deadMan.Close()
	fmt.Println("Building crawl-ingest and crawl-checker...")
	if err := rig.Build(dir); err != nil {
		return err
	}
	if serve {
		return s.serveFleet(listen)
	}
	return s.breakAndMend()
}

func (s *stage) breakAndMend() error {
	self, err := os.Executable()
	if err = errors.Join(err, s.write("crawlwatch.toml", "")); err != nil {
		return err
	}
	var store shop.Shop
	site := httptest.NewServer(store.Handler())
	defer site.Close()
	for _, act := range []struct {
		story          string
		fault          shop.Fault
		runs, messages int
	}{
		{"1. The shop is healthy.", shop.None, 4, 0},
		{"2. The shop renames a class. The scraper finds nothing, and still exits 0.", shop.RenamedClass, 3, 1},
		{"3. The selector matches again.", shop.None, 1, 1},
		{"4. The shop starts to give its prices in cents. All 60 products arrive, with every field filled.", shop.PricesInCents, 3, 1},
		{"5. The prices are right again.", shop.None, 1, 1},
	} {
		fmt.Println("\n" + act.story)
		store.Break(act.fault)
		messages := 0
		for range act.runs {
			wrapped := s.command("crawl-ingest", "run", "--source", "products", "--feed", "products.jsonl", "--", self, "--scrape", site.URL+"/list/1")
			if err := errors.Join(wrapped.Run(), s.command("crawl-checker", "check").Run()); err != nil {
				return err
			}
			fmt.Printf("     checker: dead-man pings %d\n", len(s.deadMan.Take()))
			for _, message := range s.slack.Take() {
				messages++
				fmt.Printf("\n     Slack | %s\n\n", strings.ReplaceAll(message.Text(), "\n", "\n           | "))
			}
		}
		if messages != act.messages {
			return fmt.Errorf("expected %d messages and got %d", act.messages, messages)
		}
	}
	return s.command("crawl-checker", "status").Run()
}
