package channel

import (
	"context"
	"net/http"
	"net/url"
	"strings"
)

// textWebhook posts {"text": …} and nothing else, since Google Chat refuses unknown fields.
func textWebhook(address string, s style) Channel {
	return Channel{Gap: chatGap, style: s, Send: func(ctx context.Context, post Post) (string, error) {
		return "", call(ctx, http.MethodPost, address, nil, map[string]string{"text": s.render(post.Message)}, nil)
	}}
}

func openMattermost(s *settings) Channel { return textWebhook(s.address(s.URL), markdownStyle) }

func openGoogleChat(s *settings) Channel { return textWebhook(s.address(s.URL), googleChatStyle) }

func openDiscord(s *settings) Channel {
	address := s.address(s.URL)
	parsed, err := url.Parse(address)
	if err == nil && !strings.HasSuffix(strings.TrimRight(parsed.Path, "/"), "/slack") {
		address = parsed.JoinPath("slack").String()
	}
	return textWebhook(address, markdownStyle.limitedTo(2000))
}
