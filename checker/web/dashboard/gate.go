package dashboard

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"crawlwatch/internal/httpserve"
)

const (
	maxFormBytes = 64 << 10
	policy       = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; " +
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Gate decides who reaches the pages and the API.
type Gate struct {
	Token string // a request needs it, or a session made with it
	// Made says that the server made the token itself, and so listens on loopback only.
	Made      bool
	TokenFile string // where it keeps that token, if anywhere
	Address   string // where it listens
	PublicURL func() string
}

// Guard adds the login, the static files and the protections of a page that shows scraped text.
func (g Gate) Guard(next http.Handler) http.Handler {
	mux := httpserve.Mux(g.loginRoutes())
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case g.hasToken(r), g.Made && r.URL.Path == "/metrics":
			next.ServeHTTP(w, r)
		case g.hasSession(r):
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), loggedIn{}, true)))
		case ForMachines(r):
			httpserve.Refuse(w, http.StatusUnauthorized, "the token is missing or wrong")
		default:
			g.turnAway(w, r)
		}
	})
	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		Refuse(w, r, http.StatusForbidden, "That request came from another site, so nothing was done.")
	}))
	sameOrigin := protection.Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		// A page elsewhere can point its own name at this server. A program with the token is not that page.
		if !g.knownHost(r.Host) && (!ForMachines(r) || !g.hasToken(r)) {
			http.Error(w, "This server does not go by that name. To use it, set checker.dashboard_url.", http.StatusForbidden)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		sameOrigin.ServeHTTP(w, r)
	})
}

// ForMachines reports whether a request is for the API or the metrics.
func ForMachines(r *http.Request) bool {
	return r.URL.Path == "/metrics" || strings.HasPrefix(r.URL.Path, "/api/")
}

func (g Gate) knownHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	public, err := url.Parse(g.PublicURL())
	isPublic := err == nil && host != "" && strings.EqualFold(host, public.Hostname())
	if isPublic || httpserve.IsLoopback(host) {
		return true
	}
	own, _ := os.Hostname()
	return !httpserve.IsLoopback(g.Address) && (net.ParseIP(host) != nil || strings.EqualFold(host, own))
}

func (g Gate) hasToken(r *http.Request) bool {
	return httpserve.SameToken(httpserve.Bearer(r), g.Token)
}
