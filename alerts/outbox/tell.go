package outbox

import (
	"context"
	"errors"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
)

// Tell sends a chat a message that is about no alert, or its plain form if the content is refused. It passes the queues by.
func Tell(ctx context.Context, chat *channel.Outlet, pacing Pacing, message, plain notice.Message) error {
	s := sender{Pacing: pacing, outlet: chat}
	_, _, err := s.post(ctx, channel.Post{Message: message, Short: true}) // the sender's own short form tells only of alerts
	if errors.Is(err, channel.ErrContent) {
		_, _, err = s.post(ctx, channel.Post{Message: plain, Short: true})
	}
	return err
}
