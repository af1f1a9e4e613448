package rig

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// Request is one that a Receiver got.
type Request struct {
	Method, URI, Body string
	Header            http.Header
	Accepted          bool
}

// Text is the message in a Slack-style body.
func (r Request) Text() string {
	var body struct{ Text string }
	_ = json.Unmarshal([]byte(r.Body), &body) // any other body has none
	return body.Text
}

// Reply is an answer to give. A status of 0 accepts the connection and never answers.
type Reply struct {
	Status           int
	Body, RetryAfter string
}

// Receiver stands in for an outside web service, on loopback.
type Receiver struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []Request
	script   []Reply
	outage   *Reply
}

// NewReceiver answers as the service would, or with "ok" if that is nil.
func NewReceiver(service func(Request) Reply) *Receiver {
	r := &Receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, incoming *http.Request) {
		body, err := io.ReadAll(incoming.Body)
		if err != nil {
			return
		}
		request := Request{Method: incoming.Method, URI: incoming.RequestURI, Body: string(body), Header: incoming.Header}
		reply := r.answer(request, service)
		if reply.Status == 0 {
			<-incoming.Context().Done()
			return
		}
		if reply.RetryAfter != "" {
			w.Header().Set("Retry-After", reply.RetryAfter)
		}
		w.WriteHeader(reply.Status)
		_, _ = io.WriteString(w, reply.Body) // the sender may have been killed
	}))
	return r
}

func (r *Receiver) answer(request Request, service func(Request) Reply) (reply Reply) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case len(r.script) > 0:
		reply, r.script = r.script[0], r.script[1:]
	case r.outage != nil:
		reply = *r.outage
	default:
		reply = Reply{Status: http.StatusOK, Body: "ok"}
		if service != nil {
			reply = service(request)
		}
		request.Accepted = reply.Status/100 == 2
	}
	r.requests = append(r.requests, request)
	return reply
}

// Script has the next requests refused with these replies.
func (r *Receiver) Script(replies ...Reply) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.script = replies
}

// Outage has every request refused with this reply, until it is called with nil.
func (r *Receiver) Outage(reply *Reply) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.outage = reply
}

// Requests returns all that have come since the last Take.
func (r *Receiver) Requests() []Request {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.requests)
}

// Take returns the requests that were accepted, and forgets all.
func (r *Receiver) Take() []Request {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	accepted := slices.DeleteFunc(r.requests, func(request Request) bool { return !request.Accepted })
	r.requests = nil
	return accepted
}
