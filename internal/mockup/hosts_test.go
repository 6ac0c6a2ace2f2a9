package mockup_test

import (
	"strings"
	"testing"

	"github.com/easel/easel/internal/mockup"
)

func TestHostsIn(t *testing.T) {
	for _, c := range []struct{ markup, want string }{
		{`<script src=" HTTPS://Cdn.Test:443/a%.js"></script><img src="https://cdn.test/b.png">`, "https://cdn.test"},
		{
			`<link rel=stylesheet href="//a.test:8080/x.css"><link rel=modulepreload href=https://b.test>`,
			"http://a.test:8080 https://b.test",
		},
		{`<style>@import "https://a.test/x"; p { background: url(https://b.test/y) }</style>`, "https://a.test https://b.test"},
		{`<script type=module>import "./own.js"; import x from "https://a.test/x"</script>`, "https://a.test"},
		{`<script type=importmap>{"imports":{"x":"https://a.test/x"}}</script>`, "https://a.test"},
		{`<img srcset="own.png 1x, https://a.test/x.png 2x"><link rel=stylesheet href=own.css>`, "https://a.test"},
		{
			`<link rel=stylesheet href="https://fonts.googleapis.com/css2?family=Inter">`,
			"https://fonts.googleapis.com https://fonts.gstatic.com",
		},
		{`<a href="https://a.test">https://b.test</a><svg xmlns="http://www.w3.org/2000/svg"></svg>`, ""},
		{`<img src="https://*.test/x"><img src="https://a.test;script-src"><img src="ftp://a.test/x">`, ""},
		{`<!-- <img src="https://a.test/x"> --><img src="https://a.test,b.test"><img src="data:,//a.test">`, ""},
	} {
		if got := strings.Join(mockup.HostsIn(c.markup), " "); got != c.want {
			t.Errorf("%s names %q; want %q", c.markup, got, c.want)
		}
	}
}
