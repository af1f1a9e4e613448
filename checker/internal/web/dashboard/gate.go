package dashboard

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"crawlwatch/internal/httpserve"
)

const (
	sessionCookie = "crawlwatch_session"
	sessionLength = 30 * 24 * time.Hour
	maxFormBytes  = 64 << 10
	policy        = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; " +
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Gate decides who reaches the pages and the API.
type Gate struct {
	Token     string // if set, every request needs it or a session made with it
	Address   string // where the server listens
	PublicURL func() string
}

// Guard adds the login, the static files and the protections of a page that shows scraped text.
func (g Gate) Guard(next http.Handler) http.Handler {
	const loginsPerSecond, loginBurst = 1, 20
	logins := rate.NewLimiter(loginsPerSecond, loginBurst)
	mux := http.NewServeMux()
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if !logins.Allow() {
			Refuse(w, http.StatusTooManyRequests, "Too many tries; wait a moment.")
			return
		}
		g.logIn(w, r)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case g.Token == "" || g.hasToken(r) || g.hasSession(r):
			next.ServeHTTP(w, r)
		case forMachines(r):
			httpserve.Refuse(w, http.StatusUnauthorized, "the token is missing or wrong")
		default:
			askToLogIn(w, r, r.URL.RequestURI(), "")
		}
	})
	sameOrigin := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		// A page elsewhere can point its own name at this server. A program with the token is not that page.
		if !g.knownHost(r.Host) && (!forMachines(r) || !g.hasToken(r)) {
			http.Error(w, "This server does not go by that name. To use it, set checker.dashboard_url.", http.StatusForbidden)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		sameOrigin.ServeHTTP(w, r)
	})
}

func forMachines(r *http.Request) bool {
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
	return g.Token != "" && httpserve.SameToken(httpserve.Bearer(r), g.Token)
}

// session is signed with the token, so it works on every checker and ends when the token is changed.
func (g Gate) session(expiry string) string {
	mac := hmac.New(sha256.New, []byte(g.Token))
	mac.Write([]byte("session until " + expiry))
	return expiry + "." + hex.EncodeToString(mac.Sum(nil))
}

func (g Gate) hasSession(r *http.Request) bool {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return false
	}
	expiry, _, _ := strings.Cut(cookie.Value, ".")
	seconds, err := strconv.ParseInt(expiry, 10, 64)
	return err == nil && time.Now().Unix() < seconds && httpserve.SameToken(cookie.Value, g.session(expiry))
}

func askToLogIn(w http.ResponseWriter, r *http.Request, next, complaint string) {
	page := Page{Title: "Log in", Flash: complaint, Data: next}
	_ = Render(w, r, http.StatusUnauthorized, "login", page) // it has nothing that could fail
}

func (g Gate) logIn(w http.ResponseWriter, r *http.Request) {
	next := r.PostFormValue("next")
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsAny(next, "\\\t\r\n") {
		next = "/"
	}
	if g.Token != "" && !httpserve.SameToken(strings.TrimSpace(r.PostFormValue("token")), g.Token) {
		askToLogIn(w, r, next, "That is not the token.")
		return
	}
	expiry := strconv.FormatInt(time.Now().Add(sessionLength).Unix(), 10)
	// Lax, so that the link in an alert opens without a new login.
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: g.session(expiry), Path: "/", MaxAge: int(sessionLength.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
	http.Redirect(w, r, next, http.StatusSeeOther)
}
