package dashboard

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"crawlwatch/internal/httpserve"
)

const (
	sessionCookie = "crawlwatch_session"
	sessionLength = 30 * 24 * time.Hour

	loginsPerSecond = 1
	loginBurst      = 20
)

// loggedIn is the context key of a request that came with a session.
type loggedIn struct{}

func (g Gate) loginRoutes() map[string]http.HandlerFunc {
	tries := rate.NewLimiter(loginsPerSecond, loginBurst)
	return map[string]http.HandlerFunc{
		"GET /login": func(w http.ResponseWriter, r *http.Request) {
			if g.Token == "" || g.hasSession(r) {
				http.Redirect(w, r, "/", http.StatusSeeOther)
				return
			}
			askToLogIn(w, r, http.StatusOK, "/", "")
		},
		"POST /login": func(w http.ResponseWriter, r *http.Request) {
			next := localPath(r.PostFormValue("next"))
			switch {
			case !tries.Allow():
				askToLogIn(w, r, http.StatusTooManyRequests, next, "Too many tries; wait a moment.")
			case g.Token != "" && !httpserve.SameToken(strings.TrimSpace(r.PostFormValue("token")), g.Token):
				askToLogIn(w, r, http.StatusUnauthorized, next, "That is not the token.")
			default:
				expiry := strconv.FormatInt(time.Now().Add(sessionLength).Unix(), 10)
				setSession(w, r, g.session(expiry), int(sessionLength.Seconds()))
				http.Redirect(w, r, next, http.StatusSeeOther)
			}
		},
		"POST /logout": func(w http.ResponseWriter, r *http.Request) {
			setSession(w, r, "", -1)
			Redirect(w, r, "/login", Flash{Text: "You have logged out."})
		},
	}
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

func setSession(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // so that the link in an alert opens without a new login
		Secure:   r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

// turnAway asks for a login, after which the viewer is back on the page that was wanted, or that had the button.
func turnAway(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		askToLogIn(w, r, http.StatusUnauthorized, r.URL.RequestURI(), "")
		return
	}
	back := "/"
	referrer, err := url.Parse(r.Referer())
	if err == nil {
		back = referrer.RequestURI()
	}
	askToLogIn(w, r, http.StatusUnauthorized, back, "Your login has expired, so nothing was done. Log in and try again.")
}

func askToLogIn(w http.ResponseWriter, r *http.Request, status int, next, complaint string) {
	page := Page{Title: "Log in", Flash: Flash{Text: complaint, Refused: true}, Data: next}
	_ = Render(w, r, status, "login", page) // it has nothing that could fail
}

// localPath keeps a login from leading to another site.
func localPath(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsAny(path, "\\\t\r\n") {
		return "/"
	}
	return path
}
