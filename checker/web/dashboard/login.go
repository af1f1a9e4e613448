package dashboard

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"crawlwatch/internal/httpserve"
)

const (
	sessionLength = 30 * 24 * time.Hour

	loginsPerSecond = 1
	loginBurst      = 20
)

// loggedIn is the context key of a request that came with a session.
type loggedIn struct{}

func (g Gate) loginRoutes() map[string]http.HandlerFunc {
	tries := rate.NewLimiter(loginsPerSecond, loginBurst)
	logIn := func(w http.ResponseWriter, r *http.Request) {
		next := localPath(r.FormValue("next"))
		switch {
		case !tries.Allow():
			g.askToLogIn(w, r, http.StatusTooManyRequests, next, "Too many tries; wait a moment.")
		case !g.isToken(r.FormValue("token")):
			g.askToLogIn(w, r, http.StatusUnauthorized, next, "That is not the token.")
		default:
			expiry := strconv.FormatInt(time.Now().Add(sessionLength).Unix(), 10)
			setSession(w, r, g.session(r, expiry), int(sessionLength.Seconds()))
			http.Redirect(w, r, next, http.StatusSeeOther)
		}
	}
	return map[string]http.HandlerFunc{
		"GET /login": func(w http.ResponseWriter, r *http.Request) {
			switch {
			case g.hasSession(r):
				http.Redirect(w, r, "/", http.StatusSeeOther)
			case g.Made && r.URL.Query().Has("token"):
				logIn(w, r)
			default:
				g.askToLogIn(w, r, http.StatusOK, "/", "")
			}
		},
		"POST /login": logIn,
		"POST /logout": func(w http.ResponseWriter, r *http.Request) {
			setSession(w, r, "", -1)
			Redirect(w, r, "/login", Flash{Text: "You have logged out."})
		},
	}
}

const loginPath = "/login?token="

// LoginLink logs in whoever opens it. It works only for a token that the server made.
func (g Gate) LoginLink(scheme string) string {
	host, port, _ := net.SplitHostPort(g.Address) // a listener's address has both
	// A login at 127.0.0.1 is none at localhost, where the links in alerts may lead.
	public, err := url.Parse(g.PublicURL())
	if err == nil && httpserve.IsLoopback(public.Hostname()) {
		host = public.Hostname()
	}
	return scheme + "://" + net.JoinHostPort(host, port) + loginPath + g.Token
}

// isToken also takes the whole link, pasted.
func (g Gate) isToken(typed string) bool {
	typed = strings.TrimSpace(typed)
	_, inLink, _ := strings.Cut(typed, loginPath)
	return httpserve.SameToken(typed, g.Token) || httpserve.SameToken(inLink, g.Token)
}

// session is signed with the token, so it works on every checker and ends when the token is changed.
// A browser also sends it to whatever listens on another port of loopback, so there it is tied to its local user.
func (g Gate) session(r *http.Request, expiry string) string {
	mac := hmac.New(sha256.New, []byte(g.Token))
	mac.Write([]byte("session until " + expiry))
	if g.Made {
		mac.Write([]byte(" of user " + httpserve.LocalUser(r)))
	}
	return expiry + "." + hex.EncodeToString(mac.Sum(nil))
}

func (g Gate) hasSession(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(sessionCookie(r)), func(cookie *http.Cookie) bool {
		expiry, _, _ := strings.Cut(cookie.Value, ".")
		seconds, err := strconv.ParseInt(expiry, 10, 64)
		return err == nil && time.Now().Unix() < seconds && httpserve.SameToken(cookie.Value, g.session(r, expiry))
	})
}

// sessionCookie has the port in its name, or two servers on one host would log each other's viewers out.
func sessionCookie(r *http.Request) string {
	return "crawlwatch_session" + (&url.URL{Host: r.Host}).Port()
}

func setSession(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie(r), Value: value, Path: "/", MaxAge: seconds, HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // so that the link in an alert opens without a new login
		Secure:   r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

// turnAway asks for a login, after which the viewer is back on the page that was wanted, or that had the button.
func (g Gate) turnAway(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		g.askToLogIn(w, r, http.StatusUnauthorized, r.URL.RequestURI(), "")
		return
	}
	back := "/"
	referrer, err := url.Parse(r.Referer())
	if err == nil {
		back = referrer.RequestURI()
	}
	g.askToLogIn(w, r, http.StatusUnauthorized, back, "Your login has expired, so nothing was done. Log in and try again.")
}

type loginPage struct {
	Next, TokenFile string
	Made            bool
}

func (g Gate) askToLogIn(w http.ResponseWriter, r *http.Request, status int, next, complaint string) {
	data := loginPage{Next: next, TokenFile: g.TokenFile, Made: g.Made}
	page := Page{Title: "Log in", Flash: Flash{Text: complaint, Refused: true}, Data: data}
	_ = Render(w, r, status, "login", page) // it has nothing that could fail
}

// localPath keeps a login from leading to another site.
func localPath(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsAny(path, "\\\t\r\n") {
		return "/"
	}
	return path
}
