package text

import (
	"fmt"
	"math"
	"regexp"

	"github.com/dustin/go-humanize"
)

// Bytes writes a size in whole mebibytes, as "1,536 MiB". It is also valid in the config.
func Bytes(count int64) string {
	return Number(float64(count)/humanize.MiByte) + " MiB"
}

// decimalComma finds the comma of "1,5 GiB", which would be read as 15.
var decimalComma = regexp.MustCompile(`,(\d{0,2}|\d{4,})(\D|$)`)

// ParseBytes reads a size of at least a megabyte, such as "2GiB" or "500 MB". A smaller one has lost its unit.
func ParseBytes(written string) (int64, error) {
	count, err := humanize.ParseBytes(written)
	if err != nil || decimalComma.MatchString(written) || count < humanize.MByte || count > math.MaxInt64 {
		return 0, fmt.Errorf("%q is not a size of 1 MB or more; write one such as \"512MiB\" or \"1.5GiB\"", Excerpt(written))
	}
	return int64(count), nil
}
