package channel

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

const paperclipLabel = "alert"

type paperclip struct {
	api, company, project string
	header                http.Header
	labelID               string // looked up once a pass
}

type paperclipObject struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func openPaperclip(s *settings) Channel {
	need := func(value config.Value, key, variable string) config.Value {
		value = value.Or(config.FromEnvironment(variable))
		if !value.IsSet() {
			s.note("", value.Errorf("channel %s: set %s in the config, or %s in the environment", s.Name, key, variable))
		}
		return value
	}
	address := s.address(need(s.URL, "url", "PAPERCLIP_API_URL"))
	p := &paperclip{
		api:     strings.TrimSuffix(strings.TrimRight(address, "/"), "/api") + "/api",
		header:  http.Header{"Authorization": {"Bearer " + s.secret(need(s.Token, "token", "PAPERCLIP_API_KEY"))}},
		company: "/companies/" + url.PathEscape(s.note(need(s.CompanyID, "company_id", "PAPERCLIP_COMPANY_ID").Text())),
		project: s.note(s.ProjectID.Text()),
	}
	return Channel{Manner: Tracker, Send: p.send}
}

func (p *paperclip) call(ctx context.Context, method, path string, payload, reply any) error {
	err := call(ctx, method, p.api+path, p.header, payload, reply)
	if hasStatus(err, http.StatusForbidden, http.StatusUnauthorized) {
		return fmt.Errorf("%w; use a board key (pcp_board_…) that has not expired, "+
			"since an agent key cannot update issues", err)
	}
	return err
}

func (p *paperclip) send(ctx context.Context, post Post) (issue string, err error) {
	e, text := post.Events[0], markdownStyle.render(post.Message)
	priority := "medium"
	if e.Alert.Severity == finding.Critical {
		priority = "high"
	}
	over := e.Kind.Ends() || e.Kind == notice.Test
	issue = post.Ref
	if issue == "" {
		issue, err = p.create(ctx, post, text, priority)
		if err != nil || !over {
			return issue, err
		}
	}
	change := map[string]string{"priority": priority, "comment": text}
	if over {
		change = map[string]string{"status": "done", "comment": text}
	} else if e.Kind == notice.Acknowledged {
		delete(change, "priority")
	}
	err = p.call(ctx, http.MethodPatch, "/issues/"+url.PathEscape(issue), change, nil)
	if hasStatus(err, http.StatusNotFound) {
		return issue, nil // someone deleted the issue, which must not block the queue
	}
	return issue, err
}

func (p *paperclip) create(ctx context.Context, post Post, content, priority string) (string, error) {
	if err := p.findLabel(ctx); err != nil {
		return "", err
	}
	e := post.Events[0]
	title := plainText(text.Line(post.Message.Lines[0].Bold))
	if post.Short {
		title = content
	}
	// The key makes a retry harmless; allowDuplicate keeps a new incident from joining an old one of the same title.
	request := map[string]any{
		"title": text.Clip(title, 200), "description": content, "status": "todo", "priority": priority,
		"labelIds": []string{p.labelID}, "idempotencyKey": "crawlwatch-" + e.Alert.ID, "allowDuplicate": true,
	}
	if p.project != "" {
		request["projectId"] = p.project
	}
	var issue paperclipObject
	err := p.call(ctx, http.MethodPost, p.company+"/issues", request, &issue)
	if err == nil && issue.ID == "" {
		err = errors.New("the answer names no issue")
	}
	return issue.ID, err
}

func (p *paperclip) findLabel(ctx context.Context) error {
	if p.labelID != "" {
		return nil
	}
	var labels []paperclipObject
	if err := p.call(ctx, http.MethodGet, p.company+"/labels", nil, &labels); err != nil {
		return err
	}
	for _, label := range labels {
		if strings.EqualFold(label.Name, paperclipLabel) {
			p.labelID = label.ID
			return nil
		}
	}
	var created paperclipObject
	label := map[string]string{"name": paperclipLabel, "color": "#d92d20"}
	err := p.call(ctx, http.MethodPost, p.company+"/labels", label, &created)
	p.labelID = created.ID
	return err
}
