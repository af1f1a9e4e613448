package dashboard

import (
	"strconv"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
)

// TicketLife is for how long a page's forms count. It bounds how long those that were sent have to be remembered.
const TicketLife = 24 * time.Hour

// newTicket tells one showing of a form from any other.
func newTicket() string { return strconv.FormatInt(time.Now().Unix(), 10) + "-" + crawl.NewID() }

// FreshTicket reports whether a ticket is within its life.
func FreshTicket(ticket string) bool {
	issued, _, _ := strings.Cut(ticket, "-")
	seconds, err := strconv.ParseInt(issued, 10, 64)
	return err == nil && time.Since(time.Unix(seconds, 0)).Abs() < TicketLife
}
