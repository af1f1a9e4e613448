package channel

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/outbound"
)

// webhookEvent is a public format.
type webhookEvent struct {
	EventID      string           `json:"event_id"`
	Event        notice.Kind      `json:"event"`
	AlertID      string           `json:"alert_id"`
	IncidentID   string           `json:"incident_id,omitempty"`
	Source       string           `json:"source"`
	Rule         string           `json:"rule"`
	Field        string           `json:"field"`
	Severity     finding.Severity `json:"severity"`
	Cause        finding.Cause    `json:"cause,omitempty"`
	Value        *float64         `json:"value"`
	Threshold    *float64         `json:"threshold"`
	RunID        string           `json:"run_id,omitempty"`
	OpenedAt     time.Time        `json:"opened_at"`
	ClosedAt     time.Time        `json:"closed_at,omitzero"`
	ClosedBy     finding.ClosedBy `json:"closed_by,omitempty"`
	Owner        string           `json:"owner,omitempty"`
	RunbookURL   string           `json:"runbook_url,omitempty"`
	DashboardURL string           `json:"dashboard_url,omitempty"`
	Findings     []listedFinding  `json:"findings"`
	Text         string           `json:"text"`
}

func openWebhook(s *settings) Channel {
	address, key := s.address(s.URL), s.secret(s.Secret)
	extra, err := Headers(s.Headers)
	s.note("", err)
	return Channel{Manner: Stream, Send: func(ctx context.Context, post Post) (string, error) {
		e, a := post.Events[0], post.Events[0].Alert
		body, err := json.Marshal(webhookEvent{
			EventID: e.ID, Event: e.Kind, AlertID: a.ID, IncidentID: a.Incident.ID,
			Source: a.Source, Rule: a.Rule, Field: a.Field, Severity: a.Severity, Cause: a.Cause,
			Value: a.Value, Threshold: a.Threshold, RunID: a.RunID,
			OpenedAt: a.OpenedAt, ClosedAt: a.ClosedAt, ClosedBy: a.ClosedBy,
			Owner: post.Notice.Owner, RunbookURL: post.Notice.RunbookURL, DashboardURL: post.Notice.SourceURL,
			Findings: findingsOf(post, len(a.Findings())), Text: plainStyle.render(post.Message),
		})
		if err != nil {
			return "", err
		}
		header := extra.Clone()
		header.Set("X-Crawlwatch-Event-Id", e.ID)
		if key != "" {
			mac := hmac.New(sha256.New, []byte(key))
			mac.Write(body)
			header.Set("X-Crawlwatch-Signature", "sha256="+hex.EncodeToString(mac.Sum(nil)))
		}
		_, err = outbound.Do(ctx, http.MethodPost, address, header, body)
		return "", blamingContent(err)
	}}
}
