package outbound

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Ping requests a dead-man URL, unchanged, with up to three tries.
func Ping(ctx context.Context, method, address string, header http.Header) error {
	const tries, pause = 3, 300 * time.Millisecond
	if err := CheckURL(address); err != nil {
		return err
	}
	var last error
	_, _ = backoff.Retry(ctx, func() (struct{}, error) { // last says more than a deadline's error would
		var reply []byte
		reply, last = Do(ctx, cmp.Or(method, http.MethodGet), address, header, nil)
		status, refused := errors.AsType[*StatusError](last)
		switch {
		case last == nil:
			last = unrecorded(reply)
		case !refused || status.Temporary():
			return struct{}{}, last // only this is tried again
		}
		return struct{}{}, nil
	}, backoff.WithBackOff(backoff.NewConstantBackOff(pause)), backoff.WithMaxTries(tries))
	return last
}

// unrecorded recognises the answers that are a 200 although the ping was dropped.
func unrecorded(reply []byte) error {
	text := strings.TrimSpace(string(reply))
	switch {
	case text == "OK (not found)", text == "OK (rate limited)":
		return fmt.Errorf("the service answered %q and did not record the ping", text)
	case strings.HasPrefix(strings.ReplaceAll(text, " ", ""), `{"ok":false`):
		return errors.New(`the service answered "ok": false and did not record the ping`)
	case IsWebPage(reply):
		return errors.New("the answer was a web page, so the ping was not recorded; check the URL's path")
	}
	return nil
}
