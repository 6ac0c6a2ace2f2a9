package surface

import (
	"strconv"
	"testing"
)

func TestAPreviewIsOnLoopback(t *testing.T) {
	preview := func(url string) string { return `{"type":"preview","url":` + strconv.Quote(url) + "}" }
	for given, want := range map[string]string{
		"5173":                             "http://localhost:5173/",
		"LocalHost:03000/a?to=http://b#/c": "http://localhost:3000/a?to=http://b#/c",
		"http://0.0.0.0:8000":              "http://127.0.0.1:8000/",
		"https://[::1]":                    "https://[::1]:443/",
	} {
		if tree, _ := draw(t, preview(given), Tree{}); tree.Root().text("url") != want {
			t.Errorf("%s became %s; want %s", given, tree.Root().text("url"), want)
		}
	}
	for _, given := range []string{
		"http://site.test", "http://localhost.site.test:80", "http://localhost:80@site.test", "http://name.localhost:80",
		"file:///index.html", "index.html", "localhost:0", "localhost:70000",
	} {
		_, err := Parse(callWith(preview(given)), "")
		wantFault(t, err, CodeInvalid, "url")
	}
}
