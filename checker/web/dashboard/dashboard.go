// Package dashboard draws the pages of crawl-checker serve, and guards the way to them.
package dashboard

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

//go:embed pages static
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"when":     when,
		"due":      due,
		"moments":  moments,
		"span":     text.Span,
		"cell":     func(count *int64) string { return text.Known(count, nothing) },
		"number":   text.Number[float64],
		"whole":    text.Number[int],
		"plural":   text.Plural[int],
		"words":    words,
		"list":     func(names []string) string { return strings.Join(names, ", ") },
		"statuses": crawl.DescribeCounts[string],
		"network":  crawl.DescribeCounts[crawl.ErrorKind],
		"reported": report.MoreReported,
		"ticket":   newTicket,
		"spark":    sparkline,
		"of":       func(source string, data any) Scoped { return Scoped{Source: source, Data: data} },
	}).ParseFS(files, "pages/*.html"))
})

// Scoped gives a part of a page its data, and the name of the source to link to.
type Scoped struct {
	Source string
	Data   any
}

func words(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") }

// when writes a time in UTC, which the page's script rewrites in the viewer's zone.
func when(at time.Time) template.HTML {
	element := `<time datetime="` + at.UTC().Format(time.RFC3339) + `">` + text.Moment(at) + `</time>`
	return template.HTML(element) //nolint:gosec // only a formatted time
}

// due completes "next run".
func due(status *report.Report, at time.Time) string {
	late := status.Now.Sub(at)
	switch {
	case late >= time.Minute:
		return text.Span(late.Round(time.Minute)) + " overdue"
	case late > -time.Minute:
		return "due now"
	}
	return status.Ago(at)
}

var moment = regexp.MustCompile(`(\d{4}-\d\d-\d\d) (\d\d:\d\d) UTC`)

// moments is when for the times that text.Moment has written into a sentence.
func moments(sentence string) template.HTML {
	escaped := template.HTMLEscapeString(sentence)
	return template.HTML(moment.ReplaceAllString(escaped, `<time datetime="${1}T${2}:00Z">$0</time>`)) //nolint:gosec // escaped
}

// Page is what every page has.
type Page struct {
	Title string
	// Healthy says that the checker is doing its job. Without it nothing on the page may look green.
	Healthy bool
	// Checker is the state of the checker; it is nil on a page that needs no database.
	Checker any
	// Still says that the page must stay as it was shown, since it asks a question about that.
	Still    bool
	Flash    Flash
	LoggedIn bool
	Data     any
}

// Flash is what came of an action.
type Flash struct {
	Text    string
	Refused bool
}

const flashCookie = "crawlwatch_flash"

// Render writes the page of this name.
func Render(w http.ResponseWriter, r *http.Request, status int, name string, page Page) error {
	cookie, err := r.Cookie(flashCookie)
	if err == nil {
		flash, _ := url.ParseQuery(cookie.Value) // a mangled one is simply not shown
		page.Flash = Flash{Text: flash.Get("text"), Refused: flash.Has("refused")}
		http.SetCookie(w, &http.Cookie{Name: flashCookie, Path: "/", MaxAge: -1})
	}
	page.LoggedIn = r.Context().Value(loggedIn{}) != nil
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
func Refuse(w http.ResponseWriter, r *http.Request, status int, reason string) {
	title, data := http.StatusText(status), Scoped{Data: sentence(secret.Scrub(reason))}
	if status == http.StatusBadRequest { // an action on a source that exists
		title, data.Source = "That cannot be done", text.Clean(r.FormValue("source"))
	}
	_ = Render(w, r, status, "error", Page{Title: title, Data: data}) // it has nothing that could fail
}

// sentence makes one of an error's words.
func sentence(reason string) string {
	first, size := utf8.DecodeRuneInString(reason)
	if !strings.HasSuffix(reason, ".") && !strings.HasSuffix(reason, "?") {
		reason += "."
	}
	return string(unicode.ToUpper(first)) + reason[size:]
}

// Redirect ends an action, and has the next page say what came of it.
func Redirect(w http.ResponseWriter, r *http.Request, to string, outcome Flash) {
	const flashBytes, flashSeconds = 1200, 60 // escaped, it still fits into a cookie
	flash := url.Values{"text": {text.Clip(outcome.Text, flashBytes)}}
	if outcome.Refused {
		flash.Set("refused", "")
	}
	http.SetCookie(w, &http.Cookie{
		Name: flashCookie, Value: flash.Encode(),
		Path: "/", MaxAge: flashSeconds, HttpOnly: true, SameSite: http.SameSiteStrictMode,
	})
	http.Redirect(w, r, to, http.StatusSeeOther)
}
