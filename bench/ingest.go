package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const connections = 32

// load posts from 32 connections for a while. The client is a bare socket, to leave the cores to the server.
func load(
	url string, length time.Duration, request func(source int) (path, body string),
) (total int, rate float64, p99 time.Duration) {
	host := strings.TrimPrefix(url, "http://")
	latencies, failures := make([][]time.Duration, connections), make([]error, connections)
	began := time.Now()
	var clients sync.WaitGroup
	for i := range connections {
		conn := must(new(net.Dialer).DialContext(context.Background(), "tcp", host))
		clients.Go(func() {
			defer conn.Close()
			replies := bufio.NewReader(conn)
			for n := i; time.Since(began) < length && failures[i] == nil; n += connections {
				path, body := request(n % 1000)
				sent := time.Now()
				fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n%s", path, host, len(body), body)
				failures[i] = readReply(replies)
				latencies[i] = append(latencies[i], time.Since(sent))
			}
		})
	}
	clients.Wait()
	check(errors.Join(failures...))
	all := slices.Concat(latencies...)
	slices.Sort(all)
	return len(all), float64(len(all)) / time.Since(began).Seconds(), all[len(all)*99/100].Round(100 * time.Microsecond)
}

func readReply(replies *bufio.Reader) error {
	reply, err := http.ReadResponse(replies, nil)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if reply.StatusCode/100 != 2 {
		return fmt.Errorf("%s: %s", reply.Status, body)
	}
	return err
}

func (s *site) postRuns(length time.Duration) (rate float64, summary string) {
	server := s.serve("--listen", "crawl-ingest", "serve")
	defer server.stop()
	total, rate, p99 := load(server.url, length, func(source int) (string, string) {
		return "/api/v1/runs", fmt.Sprintf(`{"source":"source-%d","items":1200,"errors":3,"http_429":0}`, source)
	})
	stored := s.value("SELECT count(*) FROM crawl_runs")
	expect(stored == strconv.Itoa(total), "%d runs were acknowledged and %s stored", total, stored)
	return rate, fmt.Sprintf("%.0f runs/s, p99 %v, %.0f MiB", rate, p99, server.peakMebibytes())
}

func (b *bench) ingest() {
	seconds := b.size(10, 1)
	length, s := time.Duration(seconds)*time.Second, b.site("SQLite")
	ours, summary := s.postRuns(length)
	// With its consistency check, which is the default, each push gathers every group.
	for _, flags := range [][]string{{}, {"--push.disable-consistency-check"}} {
		gateway := s.serve("--web.listen-address", append([]string{"prometheus-pushgateway", "--persistence.file="}, flags...)...)
		_, theirs, p99 := load(gateway.url, length, func(source int) (string, string) {
			return fmt.Sprint("/metrics/job/source-", source), "items 1200\nerrors 3\nhttp_429 0\n"
		})
		gateway.stop()
		report("SQLite: %s; Pushgateway %v %.0f/s, p99 %v; %.2f times its rate", summary, flags, theirs, p99, ours/theirs)
	}

	ours, summary = b.site("PostgreSQL").postRuns(length)
	s = b.site("PostgreSQL")
	s.sql("CREATE TABLE runs (run_id TEXT PRIMARY KEY, source TEXT, started_at timestamptz, finished_at timestamptz, " +
		"status TEXT, items INTEGER, errors INTEGER, http_429 INTEGER)")
	s.write("insert.sql", "\\set n random(0, 999)\n"+
		"INSERT INTO runs VALUES (md5(random()::text), 'source-' || :n, now(), now(), 'ok', 1200, 3, 0);\n")
	printed := s.output(filepath.Join(b.postgres.Bin, "pgbench"), "-n", "-f", "insert.sql",
		"-c", strconv.Itoa(connections), "-j", "2", "-T", strconv.Itoa(seconds), s.db)
	_, line, _ := strings.Cut(printed, "tps = ")
	var theirs float64
	must(fmt.Sscan(line, &theirs))
	report("PostgreSQL: %s; pgbench %.0f/s; %.2f times its rate", summary, theirs, ours/theirs)
}
