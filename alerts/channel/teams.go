package channel

import (
	"context"
	"net/http"
	"strings"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/text"
)

// Teams refuses a card of over 28 KB, and does so after it has answered 202. JSON may take six bytes for one.
var teamsStyle = style{limit: 3500, escape: teamsText, link: plainLink}

// teamsText also breaks {{DATE()}} and its like, which a card would evaluate.
func teamsText(text string) string {
	return strings.ReplaceAll(plainText(text), "{{", "{"+zeroWidth+"{")
}

// cardElement is any part of an Adaptive Card.
type cardElement struct {
	Type    string        `json:"type"`
	Text    string        `json:"text,omitempty"`
	Weight  string        `json:"weight,omitempty"`
	Inlines []cardElement `json:"inlines,omitempty"`
	Title   string        `json:"title,omitempty"`
	URL     string        `json:"url,omitempty"`
}

// openTeams posts an Adaptive Card to a workflow that starts "when a Teams webhook request is received".
func openTeams(s *settings) Channel {
	address := s.address(s.URL)
	return Channel{Gap: chatGap, style: teamsStyle, Send: func(ctx context.Context, post Post) (string, error) {
		attachment := map[string]any{
			"contentType": "application/vnd.microsoft.card.adaptive", "content": teamsCard(post.Message),
		}
		payload := map[string]any{"type": "message", "attachments": []any{attachment}}
		return "", call(ctx, http.MethodPost, address, nil, payload, nil)
	}}
}

// teamsCard puts all text in runs, which Teams does not read as Markdown.
func teamsCard(message notice.Message) map[string]any {
	body, actions := []cardElement{}, []cardElement{}
	run := func(content string) cardElement {
		return cardElement{Type: "TextRun", Text: teamsText(text.Line(content))}
	}
	paragraph := func(runs ...cardElement) {
		if len(runs) > 0 {
			body = append(body, cardElement{Type: "RichTextBlock", Inlines: runs})
		}
	}
	lines, _ := teamsStyle.fit(message)
	for _, line := range lines {
		var runs []cardElement
		if line.Bold != "" {
			bold := run(line.Bold + " ")
			bold.Weight = "Bolder"
			runs = append(runs, bold)
		}
		if line.Text != "" {
			runs = append(runs, run(line.Text))
		}
		paragraph(runs...)
		for _, link := range line.Links {
			actions = append(actions, cardElement{Type: "Action.OpenUrl", Title: link.Label, URL: inAddress.Replace(link.URL)})
		}
	}
	return map[string]any{
		"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.4",
		"body": body, "actions": actions, "msteams": map[string]string{"width": "Full"},
	}
}
