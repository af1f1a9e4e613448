package server

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"crawlwatch/internal/text"
)

const (
	gzipMagic      = "\x1f\x8b"
	encodingRemedy = "either plain with no Content-Encoding, or gzipped once with Content-Encoding: gzip"
)

var errTooLarge = refuse(http.StatusRequestEntityTooLarge, "the body is larger than %d MiB, as sent or unpacked", maxBodyBytes>>20)

func isGzip(body []byte) bool { return bytes.HasPrefix(body, []byte(gzipMagic)) }

// readBody leaves a request's body unpacked.
func (s *Server) readBody(r *request) (err error) {
	if r.ContentLength > maxBodyBytes {
		return errTooLarge
	}
	r.head, r.body, err = s.readAll(r, r.Body)
	if err != nil {
		return refusalOr(err, refuse(http.StatusRequestTimeout, "the body did not arrive whole and in time"))
	}
	if len(r.body) == 0 { // a client may put the same headers on every request
		return nil
	}
	encoding := strings.ToLower(strings.Join(r.Header.Values("Content-Encoding"), ", "))
	switch encoding {
	case "", "identity":
	case "gzip", "x-gzip":
		err = s.unpack(r)
	default:
		return r.refuseEncoding("the Content-Encoding %q cannot be read", text.Excerpt(encoding))
	}
	if err != nil {
		return refusalOr(err, refuse(http.StatusBadRequest, "the body is not whole gzip, as its Content-Encoding says; send it %s", encodingRemedy))
	}
	if isGzip(r.body) {
		return r.refuseEncoding("the body is gzipped, and no Content-Encoding says so")
	}
	return nil
}

func (s *Server) unpack(r *request) error {
	unpacked, err := gzip.NewReader(bytes.NewReader(r.body))
	if err == nil {
		_, r.body, err = s.readAll(r, unpacked)
	}
	return err
}

// readAll keeps to the limits on a body's size, and on the large ones that are held at once.
func (s *Server) readAll(r *request, from io.ReadCloser) (head, all []byte, err error) {
	limited := http.MaxBytesReader(r.w, from, maxBodyBytes)
	head, err = io.ReadAll(io.LimitReader(limited, largeBodyBytes))
	if err != nil || len(head) < largeBodyBytes {
		return head, head, err
	}
	if !s.holdLarge(r) {
		return head, nil, refuse(http.StatusTooManyRequests, "more than %d large bodies at once", largeBodies)
	}
	rest, err := io.ReadAll(limited)
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return head, nil, errTooLarge
	}
	return head, slices.Concat(head, rest), err
}

func (s *Server) holdLarge(r *request) bool {
	if r.isLarge {
		return true
	}
	select {
	case s.large <- struct{}{}:
		r.isLarge = true
	default:
	}
	return r.isLarge
}

func (s *Server) releaseBody(r *request) {
	if r.isLarge {
		<-s.large
	}
}

func (r *request) refuseEncoding(cause string, args ...any) error {
	r.w.Header().Set("Accept-Encoding", "gzip")
	return refuse(http.StatusUnsupportedMediaType, cause+"; send the body "+encodingRemedy, args...)
}

func refusalOr(err, otherwise error) error {
	if _, is := errors.AsType[*refusal](err); is {
		return err
	}
	return otherwise
}
