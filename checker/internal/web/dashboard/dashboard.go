// Package dashboard draws the pages of crawl-checker serve, and guards the way to them.
package dashboard

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

//go:embed pages static
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"when":   when,
		"span":   text.Span,
		"count":  func(count *int64) string { return text.Known(count, "unknown") },
		"cell":   func(count *int64) string { return text.Known(count, "–") },
		"number": text.Number[float64],
		"plural": text.Plural[int],
		"words":  func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
		"mib":    func(bytes int64) string { return text.Number(bytes>>20) + " MiB" },
		"spark":  sparkline,
	}).ParseFS(files, "pages/*.html"))
})

// when writes a time in UTC, which the page's script rewrites in the viewer's zone.
func when(at time.Time) template.HTML {
	element := `<time datetime="` + at.UTC().Format(time.RFC3339) + `">` + text.Moment(at) + `</time>`
	return template.HTML(element) //nolint:gosec // only a formatted time
}

// Page is what every page has.
type Page struct {
	Title string
	// Healthy says that the checker is doing its job. Without it nothing on the page may look green.
	Healthy bool
	// Checker is the state of the checker; it is nil on a page that needs no database.
	Checker any
	Flash   string
	Data    any
}

const flashCookie = "crawlwatch_flash"

// Render writes the page of this name.
func Render(w http.ResponseWriter, r *http.Request, status int, name string, page Page) error {
	if cookie, err := r.Cookie(flashCookie); err == nil {
		page.Flash, _ = url.QueryUnescape(cookie.Value) // a mangled one is simply not shown
		http.SetCookie(w, &http.Cookie{Name: flashCookie, Path: "/", MaxAge: -1})
	}
	var html bytes.Buffer
	if err := templates().ExecuteTemplate(&html, name+".html", page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // a viewer who has left cannot be told
	return nil
}

// Refuse writes an error page.
func Refuse(w http.ResponseWriter, status int, reason string) {
	page := Page{Title: http.StatusText(status), Data: secret.Scrub(reason)}
	_ = Render(w, &http.Request{}, status, "error", page) // it has nothing that could fail
}

// Redirect ends an action, and has the next page say what came of it.
func Redirect(w http.ResponseWriter, r *http.Request, to, outcome string) {
	const flashBytes, flashSeconds = 800, 60
	http.SetCookie(w, &http.Cookie{
		Name: flashCookie, Value: url.QueryEscape(text.Clip(outcome, flashBytes)),
		Path: "/", MaxAge: flashSeconds, HttpOnly: true, SameSite: http.SameSiteStrictMode,
	})
	http.Redirect(w, r, to, http.StatusSeeOther)
}
