package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
)

var (
	productLink = regexp.MustCompile(`<a class="product" href="([^"]+)"`)
	nextLink    = regexp.MustCompile(`<a class="next" href="([^"]+)"`)
	name        = regexp.MustCompile(`<h1>([^<]+)`)
	price       = regexp.MustCompile(`class="price">([^<]+)`)
)

// scrape is an ordinary scraper that knows nothing of crawlwatch.
func scrape(start, feedPath string) error {
	site, err := url.Parse(start)
	if err != nil {
		return err
	}
	feed, err := os.Create(feedPath)
	if err != nil {
		return err
	}
	items := 0
	for path := site.Path; path != ""; {
		list, err := fetch(site, path)
		if err != nil {
			return err
		}
		for _, link := range productLink.FindAllStringSubmatch(list, -1) {
			page, err := fetch(site, link[1])
			if err == nil {
				err = json.NewEncoder(feed).Encode(map[string]string{"url": link[1], "name": find(name, page), "price": find(price, page)})
			}
			if err != nil {
				return err
			}
			items++
		}
		path = find(nextLink, list)
	}
	fmt.Printf("     scraper: saved %2d products\n", items)
	return feed.Close()
}

func fetch(site *url.URL, path string) (string, error) {
	response, err := http.Get(site.ResolveReference(&url.URL{Path: path}).String())
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	return string(page), err
}

func find(pattern *regexp.Regexp, page string) string {
	if match := pattern.FindStringSubmatch(page); match != nil {
		return match[1]
	}
	return ""
}
