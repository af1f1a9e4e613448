//go:build !linux

package httpserve

import "net/http"

// LocalUser is empty, since only Linux says who is at the other end of a TCP connection.
func LocalUser(*http.Request) string { return "" }
