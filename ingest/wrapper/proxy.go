package wrapper

import (
	"cmp"
	"net/url"
	"os"
	"strings"
)

// isProxied reads the environment as Python does. Go's own reading never sends a loopback address through a proxy.
func isProxied(address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	for exempt := range strings.SplitSeq(strings.ToLower(proxySetting("no")), ",") {
		exempt = strings.Trim(exempt, " .")
		if exempt == "*" || exempt == host || strings.HasSuffix(host, "."+exempt) {
			return false
		}
	}
	return proxySetting(address.Scheme) != ""
}

func proxySetting(prefix string) string {
	name := prefix + "_proxy"
	return cmp.Or(os.Getenv(name), os.Getenv(strings.ToUpper(name)))
}
