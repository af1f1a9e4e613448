package crawl

import "maps"

// The names of a run's figures, as JSON, event lines and the config spell them.
const (
	FigureItems    = "items"
	FigureErrors   = "errors"
	FigureHTTP429  = "http_429"
	FigureRequests = "requests"
	FigureDropped  = "dropped"
	FigureNulls    = "nulls"
	FigureStatuses = "statuses"
)

// CountNames lists the figures that are single numbers.
var CountNames = []string{FigureItems, FigureErrors, FigureHTTP429, FigureRequests, FigureDropped}

// Count returns the place of the named count, or nil if there is no such count.
func (f *Figures) Count(name string) **int64 {
	switch name {
	case FigureItems:
		return &f.Items
	case FigureErrors:
		return &f.Errors
	case FigureHTTP429:
		return &f.HTTP429
	case FigureRequests:
		return &f.Requests
	case FigureDropped:
		return &f.Dropped
	}
	return nil
}

// Reading is what one place, such as a log, a feed or a table, reveals about a run.
type Reading struct {
	Origin string
	Figures
	Profiled bool
	Examples map[string][]string
	Samples  []string
	Profile  *Profile
	// ItemsFound says in which format, and where in it, the items were.
	ItemsFound string
	ItemsAt    *ItemsPlace
}

// ItemsPlace is where in a feed its items were, for comparing one run with the next.
type ItemsPlace struct {
	// Key is the feed_key of the place, with * for any number in it.
	Key string `json:"key"`
	// Whole says that each file was one item, and Named that the user's feed_key chose the place.
	Whole bool `json:"whole,omitempty"`
	Named bool `json:"named,omitempty"`
}

// The origins that take precedence over others.
const (
	OriginStats  = "event=stats"
	OriginTable  = "table"
	OriginScrapy = "Scrapy stats"
	// OriginEvents counts event lines, which name a field only when an item lacks it.
	OriginEvents = "event lines"
	// OriginLevels counts a logger's records, which may well be none when nothing goes wrong.
	OriginLevels = "log levels"
)

// Apply lays a reading over the run's figures: whatever the reading knows wins.
func (r *Run) Apply(reading Reading) {
	for _, name := range CountNames {
		count := *reading.Count(name)
		if count != nil {
			*r.Count(name) = count
			r.Credit(name, reading.Origin)
		}
	}
	if reading.Statuses != nil {
		r.Statuses = reading.Statuses
		r.Credit(FigureStatuses, reading.Origin)
	}
	if reading.NetworkErrors != nil {
		r.NetworkErrors = reading.NetworkErrors
	}
	r.TableRead = r.TableRead || reading.Origin == OriginTable
	if reading.Profiled {
		r.Nulls, r.Profiled, r.Profile = nil, true, reading.Profile
		r.Examples, r.Samples, r.ItemsFound, r.ItemsAt = reading.Examples, reading.Samples, reading.ItemsFound, reading.ItemsAt
	}
	if reading.Nulls != nil {
		if r.Nulls == nil {
			r.Nulls = make(map[string]int64, len(reading.Nulls))
		}
		maps.Copy(r.Nulls, reading.Nulls)
		r.Credit(FigureNulls, reading.Origin)
	}
}

// Credit notes where a figure was read.
func (r *Run) Credit(figure, origin string) {
	if r.Origins == nil {
		r.Origins = map[string]string{}
	}
	r.Origins[figure] = origin
}

// BoundNulls makes figures from different places agree: no field is missing from more items than there are.
func (f *Figures) BoundNulls() {
	for field, missing := range f.Nulls {
		if f.Items != nil && missing > *f.Items {
			f.Nulls[field] = *f.Items
		}
	}
}

// IdentityKeys name the fields that identify an item in an alert, the best first.
var IdentityKeys = []string{"url", "link", "href", "product_url", "sku", "id", "key", "_id", "slug", "name", "title"}
