package main

import (
	"fmt"
	"strings"
	"time"
)

// limits feeds the readers input at each stated limit and past it, with memory and time capped.
func (b *bench) limits() {
	const mebibyte = 1 << 20
	s := b.site("SQLite")
	text := func(size int) string { return strings.Repeat("x", size) }
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	fields := func(count int) string {
		var lines strings.Builder
		for n := range count {
			fmt.Fprintf(&lines, `{"f%d":1}`+"\n", n)
		}
		return lines.String()
	}
	const profile, load, validate = "crawl-ingest profile --json", "crawl-ingest import", "crawl-checker validate --config"
	for _, c := range []struct{ limit, command, file, at, past string }{
		{"JSON item size", profile, "a.jsonl", `{"a":"` + text(32*mebibyte-8) + `"}`, `{"a":"` + text(100*mebibyte) + `"}`},
		{"CSV item size", profile, "a.csv", "a,b\n1," + text(32*mebibyte-2), "a,b\n1,\"" + text(100*mebibyte)},
		{"memory, by a text in XML", profile, "a.xml", "<i><i><a>" + text(32*mebibyte) + "</a></i></i>", "<i><i><a>" + text(600*mebibyte)},
		{"JSON nesting", profile, "a.jsonl", nested(100), nested(1_000_000)},
		{"XML nesting", profile, "a.xml", strings.Repeat("<a>", 101) + strings.Repeat("</a>", 101), strings.Repeat("<a>", 1_000_000)},
		{"distinct fields", profile, "a.jsonl", fields(10_000), fields(1_000_000)},
		{"imported row size", load, "a.jsonl", `{"source":"a","x":"` + text(16*mebibyte-30) + `"}`, `{"source":"a","x":"` + text(100*mebibyte)},
		{"source name length", load, "a.jsonl", `{"source":"` + text(200) + `"}`, `{"source":"` + text(201) + `"}`},
		{"config size", validate, "a.toml", strings.Repeat("#"+text(1022)+"\n", 32*1024), "#" + text(100*mebibyte)},
	} {
		var took [2]time.Duration
		for i, content := range []string{c.at, c.past} {
			s.write(c.file, content)
			began := time.Now()
			_, stderr, code := s.try("sh", "-c", "ulimit -d 524288; exec timeout 20 "+c.command+" "+c.file)
			took[i] = time.Since(began).Round(10 * time.Millisecond)
			refused := code != 0 && strings.HasPrefix(stderr, "crawl-") && strings.Contains(stderr, c.file)
			expect(i == 0 && code == 0 || i == 1 && refused, "%s, case %d: exit %d: %.300s", c.limit, i, code, stderr)
		}
		report("%s: read at the limit in %v, refused past it in %v", c.limit, took[0], took[1])
	}
}
