package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

func (s *site) serve(line string) (*process, string) {
	s.t.Helper()
	p := s.command(line + " --listen 127.0.0.1:0").start().awaitOutput("msg=listening")
	_, address, _ := strings.Cut(p.err.String(), "msg=listening address=")
	return p, "http://" + strings.Fields(address)[0]
}

type answer struct {
	status int
	body   string
	header http.Header
}

func send(t *testing.T, method, url, token, body string, headers ...string) answer {
	t.Helper()
	request := testkit.Must(http.NewRequest(method, url, strings.NewReader(body)))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	check(t, err)
	defer response.Body.Close()
	return answer{response.StatusCode, string(testkit.Must(io.ReadAll(response.Body))), response.Header}
}

func get(t *testing.T, url, token string) answer { return send(t, "GET", url, token, "") }

const token = "report-token-123"

func TestIngestAPI(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config("[server]\nmax_sources = 3\n[tokens.shop]\ntoken = 'shop-token-123'\nsources = ['shop-*']\n[tokens.ops]\ntoken = 'ops-token-123'\nallow = 'trigger'")
		server, url := s.with("CRAWLWATCH_TOKEN=" + token).serve("crawl-ingest serve")
		for _, c := range []struct {
			path, token, body string
			status            int
			says              string
		}{
			{"runs", token, `{"source":"a","run_id":"r1","items":5}`, 200, `"stored":1`},
			{"runs", token, `{"source":"a","run_id":"r1","items":6}`, 200, `"stored":0`},
			{"runs", token, `{"source":"a","run_id":"r1","status":"running"}`, 200, `"stored":0`},
			{"runs", token, `[{"source":"b","run_id":"r2","status":"running"},{"source":"b","run_id":"r2","items":7}]`, 200, `"stored":2`},
			{"runs", token, `{"source":"b","run_id":"r1"}`, 409, "belongs to a source other than"},
			{"runs", "", `{"source":"a"}`, 401, "token"},
			{"runs", "shop-token-123", `{"source":"a"}`, 403, "not for the source"},
			{"runs", "shop-token-123", `{"source":"shop-1"}`, 200, "run_ids"},
			{"runs", token, `{"source":"one-too-many"}`, 422, "max_sources"},
			{"runs", token, `[{"source":"a"},{"source":"a","items":"many"}]`, 422, "entry 2: items"},
			{"runs", token, `{"source":"` + strings.Repeat("x", 201) + `"}`, 422, "200 bytes"},
			{"runs", token, `{"source":`, 400, "not valid JSON"},
			{"runs", token, strings.Repeat("[", 33), 422, "nested"},
			{"runs", token, "[" + strings.Repeat("{},", 10_000) + "{}]", 413, "10000 entries"},
			{"heartbeats", token, `{"source":"a","phase":"list","detail":"page 3"}`, 200, "stored"},
			{"sources/a/trigger", token, "", 403, "may not trigger"},
			{"sources/a/trigger", "ops-token-123", "", 409, "no scheduler"},
		} {
			got := send(t, "POST", url+"/api/v1/"+c.path, c.token, c.body)
			equal(t, []any{c.says, got.status}, []any{c.says, c.status})
			contains(t, got.body, c.says)
		}
		equal(t, []any{len(s.runs("")), s.latest("a").Items, s.latest("b").Items}, []int{3, 5, 7})

		// An oversize body is refused before it is sent, and a request in progress outlives a TERM.
		post := func(length int) net.Conn {
			conn := testkit.Must(net.Dial("tcp", strings.TrimPrefix(url, "http://")))
			fmt.Fprintf(conn, "POST /api/v1/runs HTTP/1.1\r\nHost: x\r\nConnection: close\r\nExpect: 100-continue\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", token, length)
			return conn
		}
		contains(t, string(testkit.Must(io.ReadAll(post(11<<20)))), "413")
		slow := post(14)
		testkit.Must(slow.Read(make([]byte, 100)))
		server.signal(syscall.SIGTERM)
		await(t, "the listener to close", func() bool {
			conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
			return err != nil || conn.Close() != nil
		})
		fmt.Fprint(slow, `{"source":"a"}`)
		contains(t, string(testkit.Must(io.ReadAll(slow))), "200 OK")
		contains(t, &server.exits(0).err, "!token-123")
	})
}

func TestServerLimitsAndOutage(t *testing.T) {
	t.Parallel()
	postgres, err := rig.StartPostgres(false)
	testkit.CheckPostgres(t, err)
	defer func() { check(t, postgres.Remove()) }()
	s := siteOn(t, testkit.Must(postgres.NewDatabase()))
	for _, program := range []string{"crawl-ingest", "crawl-checker"} {
		contains(t, s.fails(2, program+" serve --listen 0.0.0.0:0"), "CRAWLWATCH_TOKEN")
	}
	_, url := s.serve("crawl-ingest serve")
	post := func() int { return send(t, "POST", url+"/api/v1/runs", "", `{"source":"a"}`).status }
	equal(t, post(), 200)
	equal(t, send(t, "POST", url+"/api/v1/runs", "", `{"source":"a"}`, "Origin", "https://evil.example").status, 403)
	check(t, postgres.Crash())
	equal(t, []int{post(), get(t, url+"/health/ready", "").status, get(t, url+"/health/live", "").status}, []int{503, 503, 200})
	contains(t, &s.with("CRAWLWATCH_SERVER="+url).wrap("b", "exit 3").exits(3).err, "waits in the spool")
	s.failedPass(1)
	check(t, postgres.Start())
	await(t, "the server to come back", func() bool { return post() == 200 })
	s.with("CRAWLWATCH_SERVER=" + url).ok("crawl-ingest flush")
	equal(t, s.latest("b").ExitCode, 3)

	s.config("[server]\nmax_rate = 1")
	_, url = s.serve("crawl-ingest serve")
	await(t, "a 429", func() bool { return post() == 429 })
}

func TestHealthchecksProtocol(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		server, url := s.with("CRAWLWATCH_TOKEN=" + token).serve("crawl-ingest serve")
		ping := func(path, body string) answer { return send(t, "POST", url+"/ping/"+token+"/"+path, "", body) }
		const rid = "?rid=0b7a9f6e-3c1d-4e5f-8a9b-1c2d3e4f5a6b"
		const log = "event=item\nINFO: Dumping Scrapy stats:\n{'finish_reason': 'finished',\n 'item_scraped_count': 52}\n"
		for _, path := range []string{"a/start" + rid, "a/log" + rid, "a" + rid, "b/start", "b/log", "b/3", "c/?items=7&null.price=2", "d/fail"} {
			for range 2 {
				got := ping(path, log)
				equal(t, []any{got.status, got.body, got.header.Get("Ping-Body-Limit")}, []any{200, "OK", "100000"})
			}
		}
		equal(t, len(s.runs("")), 4)
		equal(t, []any{s.latest("a").Items, s.latest("b").ExitCode, s.latest("c").Items, s.latest("c").Nulls["price"], s.latest("d").Status}, []any{52, 3, 7, 2, "failed"})
		ping("b/start", "")
		ping("b/3", log)
		ping("e", "event=item\nevent=item\n")
		equal(t, []any{len(s.runs("b")), s.latest("e").Items}, []any{2, nil})
		equal(t, []int{ping("a/256", "").status, ping("a?rid=x", "").status, ping("a/-1", "").status, get(t, url+"/ping/wrong/a", "").status, send(t, "HEAD", url+"/ping/"+token+"/f", "", "").status},
			[]int{400, 400, 404, 401, 200})
		contains(t, get(t, url+"/metrics", "").body+server.err.String(), `crawlwatch_ingest_requests_total{code="401",route="ping"} 1`, "!"+token)
	})
}

func TestReportingToAServer(t *testing.T) {
	s := newSite(t)
	certified := httptest.NewTLSServer(nil) // only for its loopback certificate
	certified.Close()
	certificate := s.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw})))
	s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(certified.TLS.Certificates[0].PrivateKey))})))
	_, url := s.with("CRAWLWATCH_TOKEN=" + token).serve("crawl-ingest serve --tls-cert cert.pem --tls-key key.pem")
	client := s.otherHost().with("CRAWLWATCH_DB=", "CRAWLWATCH_TOKEN="+token, "CRAWLWATCH_SERVER="+strings.Replace(url, "http", "https", 1),
		"SSL_CERT_FILE="+certificate, "CURL_CA_BUNDLE="+certificate, "NODE_EXTRA_CA_CERTS="+certificate)

	for i, example := range [][]string{{"curl", "sh", "report.sh"}, {"python3", "python3", "report.py"}, {"node", "node", "report.mjs"}} {
		testkit.Need(t, example[0], example[0])
		client.ok(example[1], testdata("../../examples/clients/"+example[2]))
		equal(t, []any{len(s.runs("products")), s.latest("products").Nulls["price"]}, []int{i + 1, 24})
	}
	contains(t, &client.wrap("a", "crawl-ingest beat --phase list; echo event=stats items=4").exits(0).err, "!WARN")
	client.record(1, "b --items 5")
	equal(t, []any{s.latest("a").Items, s.latest("b").Items, sql(t, s.db, "SELECT phase FROM crawl_phases")}, []any{4, 5, []string{"list"}})
}

func TestCheckerServe(t *testing.T) {
	s := newSite(t)
	promtool := testkit.Need(t, "promtool", "the package prometheus")
	s.config("[checker]\ntextfile = 'crawlwatch.prom'\n[defaults]\nmax_null_share = { price = 0.5 }")
	systemd := testkit.Must(net.ListenPacket("unixgram", s.dir+"/notify"))
	defer systemd.Close()
	server, url := s.with("NOTIFY_SOCKET="+s.dir+"/notify", "WATCHDOG_USEC=200000", "CRAWLWATCH_TOKEN="+token).serve("crawl-checker serve --every 200ms")
	for _, state := range []string{"READY=1", "WATCHDOG=1"} {
		heard := make([]byte, 100)
		n, _, err := systemd.ReadFrom(heard)
		check(t, err)
		equal(t, string(heard[:n]), state)
	}
	check(t, systemd.Close())
	equal(t, []int{get(t, url+"/health/live", "").status, get(t, url+"/health/ready", "").status, get(t, url+"/api/v1/runs", "").status}, []int{200, 503, 401})

	s.record(3, "a --items 100 --errors 1 --http-429 0 --null price=5 --started-at 2026-01-01")
	id := s.record(1, "a --items 0")
	await(t, "a complete pass", func() bool {
		return strings.Contains(s.read("crawlwatch.prom"), `field="",rule="volume",source="a"} 3`) && get(t, url+"/health/ready", "").status == 200
	})
	for _, metrics := range []string{get(t, url+"/metrics", token).body, s.read("crawlwatch.prom")} {
		contains(t, metrics, `crawlwatch_source_baseline_items{source="a"} 100`, `crawlwatch_source_null_ratio{field="price",source="a"} 0.05`, "crawlwatch_checker_queued_runs 0", "!source_http_429")
		lint := s.command(promtool + " check metrics")
		lint.Stdin = strings.NewReader(metrics)
		lint.exits(0)
	}
	s.ok(promtool+" check rules", testdata("../../examples/prometheus-rules.yml"))
	for path, says := range map[string]string{"sources": `"state":"firing"`, "sources/a": `"usual_items":100`, "runs?source=a&limit=1": id, "runs/" + id: id, "alerts": "volume collapsed", "runs/none": "not found"} {
		contains(t, get(t, url+"/api/v1/"+path, token).body, says)
	}
	equal(t, send(t, "POST", url+"/api/v1/runs", token, "{}").status, 405)
	server.signal(syscall.SIGTERM).exits(0)
}
