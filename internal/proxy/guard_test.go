package proxy

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestOtherPagesAreRefused(t *testing.T) {
	p := start(t, Config{Embedder: "http://127.0.0.1:4000"})
	provide(t, p, "/", says("reached"))
	const visit = "GET Sec-Fetch-Mode=navigate Sec-Fetch-Site="
	for sent, allowed := range map[string]bool{
		"POST":                     true,
		"POST Origin=" + origin(p): true,
		"POST Origin=null Sec-Fetch-Site=same-origin": true,
		"GET Upgrade=websocket Origin=" + origin(p):   true,
		visit + "none": true,
		visit + "same-site Sec-Fetch-Dest=iframe":                      true,
		visit + "cross-site Referer=http://localhost:4000/":            true,
		visit + "cross-site Sec-Fetch-Dest=document Sec-Fetch-User=?1": true,

		"POST Origin=https://site.example":                           false,
		"DELETE Origin=" + origin(p) + "0":                           false,
		"OPTIONS Origin=https://site.example":                        false,
		"POST Origin=null Sec-Fetch-Site=cross-site":                 false,
		"GET Upgrade=websocket Origin=https://site.example":          false,
		"GET Sec-Fetch-Site=cross-site Sec-Fetch-Mode=no-cors":       false,
		"GET Sec-Fetch-Site=same-site Sec-Fetch-Mode=no-cors":        false,
		"POST Sec-Fetch-Site=same-site Sec-Fetch-Mode=navigate":      false,
		visit + "cross-site Sec-Fetch-Dest=document":                 false,
		visit + "cross-site Sec-Fetch-Dest=iframe Sec-Fetch-User=?1": false,
		visit + "cross-site Referer=http://site.example:4000/":       false,
	} {
		words := strings.Fields(sent)
		req, err := http.NewRequestWithContext(t.Context(), words[0], origin(p)+"/act", nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, header := range words[1:] {
			name, value, _ := strings.Cut(header, "=")
			req.Header.Set(name, value)
		}
		resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req)
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		if want := map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[allowed]; resp.StatusCode != want {
			t.Errorf("%s: got %d, want %d", sent, resp.StatusCode, want)
		}
	}
}

func TestOnlyAnEarlierEntryLeadsToThePresentOne(t *testing.T) {
	p := start(t, Config{Entries: WithEntry(WithEntry(nil, "http://127.0.0.1:1/"), "http://127.0.0.1:1/?token=old")})
	provide(t, p, "/?token=new", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	for had, told := range map[string]bool{"/?token=old": true, "/?token=guess": false, "/": false, "/?token=new": false} {
		asked := get(t, origin(p)+addressPath+"?had="+url.QueryEscape(had)).body
		sent := get(t, origin(p)+had, "Sec-Fetch-Dest", "document").header.Get("Location")
		if strings.Contains(asked, "token=new") != told || (sent == p.URL()) != told {
			t.Errorf("with %s: told %s, and sent to %q", had, asked, sent)
		}
	}
}
