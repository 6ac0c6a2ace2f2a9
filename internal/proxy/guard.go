package proxy

import (
	"net/http"
	"net/url"
)

// foreign reports whether a browser makes r for a page that is not the canvas. Most providers check
// nothing, and some change things on a GET, so the method does not matter. A program that is no browser
// sends none of these headers, and could as well connect to the provider.
func foreign(r *http.Request, embedder string) bool {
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
	// What is left is a visit: from Easel's page under either of its names, or by the user's click, as after a log-in.
	return site != "same-site" && !fromPage(r.Referer(), embedder) &&
		(r.Header.Get("Sec-Fetch-Dest") != "document" || r.Header.Get("Sec-Fetch-User") != "?1")
}

func fromPage(referer, embedder string) bool {
	from, err := url.Parse(referer)
	return err == nil && (from.Hostname() == "localhost" || from.Hostname() == "127.0.0.1") &&
		from.Scheme+"://127.0.0.1:"+from.Port() == embedder
}
