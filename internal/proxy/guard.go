package proxy

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"

	"github.com/easel/easel/internal/lazy"
)

// foreign reports whether a browser makes r for a page that is not the canvas. Most providers check
// nothing, and some change things on a GET, so the method does not matter. A program that is no browser
// sends none of these headers, and is kept out only by not knowing the name.
func foreign(r *http.Request, embedders []string) bool {
	site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
	switch {
	case site == "same-origin": // whose Origin is "null" under some referrer policies
		return false
	case origin != "":
		return origin != "http://"+r.Host
	case site == "" || site == "none":
		return false
	case r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Mode") != "navigate":
		return true
	}
	// What is left is a visit: from Easel's page, or by the user's click, as after a log-in.
	return site != "same-site" && !fromPage(r.Referer(), embedders) &&
		(r.Header.Get("Sec-Fetch-Dest") != "document" || r.Header.Get("Sec-Fetch-User") != "?1")
}

func fromPage(referer string, embedders []string) bool {
	from, err := url.Parse(referer)
	return err == nil && slices.Contains(embedders, originOf(from))
}

// PageOrigins returns the origins that Easel's page may have, given a request for a name under localhost.
func PageOrigins(r *http.Request) []string {
	_, port, _ := net.SplitHostPort(r.Host)
	if _, err := strconv.Atoi(port); err == nil {
		port = ":" + port
	} else {
		port = ""
	}
	return []string{"http://127.0.0.1" + port, "http://localhost" + port}
}

// IsThisMachine reports whether a browser takes a host, in lower case, for the machine that it runs on.
func IsThisMachine(host string) bool {
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback() || address.IsUnspecified()
}

// validOrigin keeps out whatever would mean something else in a policy.
var validOrigin = lazy.Regexp(`^https?://([a-z0-9.-]{1,253}|\[::1])(:\d{1,5})?$`)
