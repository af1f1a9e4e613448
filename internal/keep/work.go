package keep

import (
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
)

// maskedWork comes before any word is made a tag, so that not even a tag depends on a secret.
func maskedWork(given []string) (words []string) {
	for _, word := range given {
		key, _, assigns := strings.Cut(word, "=")
		if assigns && secret.MayName(key) {
			word = key + "=" + secret.Mask
		}
		words = append(words, masked(word))
	}
	return words
}

// maskedBatch leaves a tag of an id that holds a secret, or all such crawls would be one.
func maskedBatch(id string) string {
	if masked(id) == id {
		return id
	}
	return secret.Mask + " " + crawl.WorkTag(id)
}
