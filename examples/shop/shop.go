// Package shop is a small web shop that can be broken in the ways that real sites break.
package shop

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
)

// Fault is a way to break the shop.
type Fault string

// The faults.
const (
	None          Fault = ""
	RenamedClass  Fault = "the product links have a new class"
	NoPrices      Fault = "24 pages have no price"
	RateLimit     Fault = "12 pages answer 429 once"
	ServerErrors  Fault = "5 pages always answer 500"
	StuckPages    Fault = "every page of the list shows the first 20 products"
	PricesInCents Fault = "prices are in cents"
	Forbidden     Fault = "every product answers 403"
	Throttled     Fault = "every product answers 429"
	Unavailable   Fault = "every product answers 503"
	Gone          Fault = "every product answers 404"
)

var refusals = map[Fault]int{
	Forbidden: http.StatusForbidden, Throttled: http.StatusTooManyRequests,
	Unavailable: http.StatusServiceUnavailable, Gone: http.StatusNotFound,
}

const products, perPage = 60, 20

// Shop has 60 products on /list/1 to /list/3.
type Shop struct {
	mutex   sync.Mutex
	fault   Fault
	limited map[int]bool
	endless bool
}

// Break sets the fault, and mends the one before.
func (s *Shop) Break(fault Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.fault = fault
}

// Endless gives every page of the list a next one.
func (s *Shop) Endless() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.endless = true
}

// Handler serves the pages.
func (s *Shop) Handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, page := range map[string]func(http.ResponseWriter, int){"/list/{n}": s.list, "/p/{n}": s.product} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			n, _ := strconv.Atoi(r.PathValue("n"))
			w.Header().Set("Content-Type", "text/html")
			page(w, n)
		})
	}
	return mux
}

func (s *Shop) list(w http.ResponseWriter, page int) {
	if page == 1 {
		s.limited = map[int]bool{} // a new crawl has begun
	}
	class := "product"
	if s.fault == RenamedClass {
		class = "product-card"
	}
	shown := page
	if s.fault == StuckPages {
		shown = 1
	}
	for n := (shown-1)*perPage + 1; n <= shown*perPage; n++ {
		fmt.Fprintf(w, `<a class="%s" href="/p/%d">Product %d</a>`+"\n", class, n, n)
	}
	if s.endless || page*perPage < products {
		fmt.Fprintf(w, `<a class="next" href="/list/%d">Next</a>`, page+1)
	}
}

func (s *Shop) product(w http.ResponseWriter, n int) {
	switch {
	case refusals[s.fault] != 0:
		w.WriteHeader(refusals[s.fault])
	case s.fault == RateLimit && n%5 == 0 && !s.limited[n]:
		s.limited[n] = true
		w.WriteHeader(http.StatusTooManyRequests)
	case s.fault == ServerErrors && n%12 == 0:
		w.WriteHeader(http.StatusInternalServerError)
	case s.fault == NoPrices && n%5 < 2:
		fmt.Fprintf(w, "<h1>Product %d</h1>", n)
	case s.fault == PricesInCents:
		fmt.Fprintf(w, `<h1>Product %d</h1><span class="price">%d50</span>`, n, n+10)
	default:
		fmt.Fprintf(w, `<h1>Product %d</h1><span class="price">%d.50</span>`, n, n+10)
	}
}
