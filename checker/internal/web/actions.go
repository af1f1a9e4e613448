package web

import (
	"errors"
	"net/http"
	"net/url"
	"time"

	"crawlwatch/checker/internal/fleet"
	"crawlwatch/checker/internal/web/dashboard"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
)

// act does what a button asks. It changes no rule: those live in the TOML file alone.
func act(f *fleet.Fleet, w http.ResponseWriter, r *http.Request) error {
	ctx, name := r.Context(), text.Clean(r.PostFormValue("source"))
	if _, err := f.Look(ctx, false, name); err != nil {
		return err
	}
	var outcome string
	var err error
	switch r.PostFormValue("action") {
	case "ack":
		outcome, err = f.Acknowledge(ctx, name, "", "")
	case "accept":
		outcome, err = f.Accept(ctx, fleet.Acceptance{Source: name})
	case "trigger":
		outcome, err = "Asked the scheduler to run "+name+".", f.DB.Trigger(ctx, name)
	case "unsilence":
		var removed int64
		removed, err = f.DB.RemoveSilences(ctx, name)
		if err == nil && removed == 0 {
			err = errors.New("it is silenced by a pattern or by the config; see crawl-checker silence --list")
		}
		outcome = "The silence has ended."
	case "silence":
		var length time.Duration
		length, err = text.ParseDuration(r.PostFormValue("for"))
		if err == nil {
			outcome, err = f.Silence(ctx, name, length, r.PostFormValue("reason"))
		}
	default:
		dashboard.Refuse(w, http.StatusBadRequest, "There is no such action.")
		return nil
	}
	if err != nil {
		outcome = "Not done: " + secret.Scrub(err.Error()) + "."
	}
	dashboard.Redirect(w, r, "/source?name="+url.QueryEscape(name), outcome)
	return nil
}
