package proxy

import (
	"net/http"
	"strings"
	"testing"
)

func TestOtherPagesAreRefused(t *testing.T) {
	p := start(t)
	if p.Admit("http://localhost:4000") != nil || p.Admit("http://a; script-src *") == nil {
		t.Fatal("it must admit origins and nothing else")
	}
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
