package server

import (
	"cmp"
	"net/http"

	"golang.org/x/time/rate"

	"crawlwatch/internal/config"
	"crawlwatch/internal/httpserve"
)

// grant is what one token may do.
type grant struct {
	*config.Token
	secret  string
	limiter *rate.Limiter
}

func (g *grant) checkSource(source string) error {
	if !g.Sources.Match(source) {
		return refuse(http.StatusForbidden, "this token is not for the source %q", source)
	}
	return nil
}

func (s *Server) newGrant(token *config.Token, secret string) *grant {
	limit := s.config.Server.MaxRate
	return &grant{Token: token, secret: secret, limiter: rate.NewLimiter(rate.Limit(limit), limit)}
}

func (s *Server) loadGrants() error {
	s.open = s.newGrant(&config.Token{}, "")
	tokens := s.config.Tokens
	value := config.FromEnvironment(config.EnvToken)
	if value.IsSet() { // it goes first, so that the config can narrow it
		tokens = append([]*config.Token{{Value: value, Allow: config.AllowReport}}, tokens...)
	}
	for _, token := range tokens {
		secret, err := token.Value.Secret()
		if err != nil || secret == "" {
			return cmp.Or(err, token.Value.Errorf("is blank"))
		}
		s.grants = append(s.grants, s.newGrant(token, secret))
	}
	return nil
}

// grantOf is nil if the request's token is missing or wrong.
func (s *Server) grantOf(r *http.Request) (found *grant) {
	if !s.Protected() {
		return s.open
	}
	given := cmp.Or(r.PathValue("token"), httpserve.Bearer(r))
	for _, g := range s.grants { // every one, so that the time says nothing
		if httpserve.SameToken(given, g.secret) {
			found = g
		}
	}
	return found
}

func isFromWebPage(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return r.Header.Get("Origin") != "" || site != "" && site != "none"
}

func (s *Server) authorise(r *request, needs string) error {
	r.grant = s.grantOf(r.Request)
	switch {
	case !s.Protected() && isFromWebPage(r.Request):
		return refuse(http.StatusForbidden, "a web page may not use a server that has no token")
	case r.grant == nil:
		return refuse(http.StatusUnauthorized, "the token is missing or wrong")
	case r.grant != s.open && r.grant.Allow != needs:
		return refuse(http.StatusForbidden, "this token may not %s", needs)
	case !r.grant.limiter.Allow():
		return refuse(http.StatusTooManyRequests, "more than %d requests a second with this token", s.config.Server.MaxRate)
	}
	return nil
}
