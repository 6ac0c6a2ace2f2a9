package app_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/easeltest"
)

const waitedQuestion = `{"surface_id":"s","wait":true,"component":{"type":"button","label":"Go","action":"go"}}`

func TestWithNoWayToATabTheFirstDrawGivesDirectionsAtOnce(t *testing.T) {
	failing := filepath.Join(t.TempDir(), "browser")
	easeltest.Check(t, os.WriteFile(failing, []byte("#!/bin/sh\nexit 1\n"), 0o700))
	for _, browser := range []string{"", failing} {
		t.Setenv("SSH_CONNECTION", "10.0.0.1 50000 10.0.0.2 22")
		t.Setenv("DISPLAY", "")
		t.Setenv("WAYLAND_DISPLAY", "")
		t.Setenv("BROWSER", browser)
		opts := easeltest.Options(t)
		opts.NoOpen = false
		agent := easeltest.Connect(t, easeltest.Start(t, opts), easeltest.Client{})
		first := agent.Call("render_ui", waitedQuestion)
		link, err := url.Parse(first.Get("page").Str)
		easeltest.Check(t, err)
		forward := fmt.Sprintf("ssh -L %s:127.0.0.1:%[1]s ", link.Port())
		if len(first.Blocks) != 1 || !strings.HasPrefix(first.Get("forward").Str, forward) {
			t.Fatalf("with BROWSER=%s, got %q", browser, first.Blocks)
		}

		// Once it has the link, the next draw waits.
		page := easeltest.Open(t, link.String())
		page.Click(page.Snapshot.Get("surfaces.0"))
		if second := agent.Call("render_ui", waitedQuestion); second.Get("forward").Exists() || second.Blocks[1] != easeltest.Clicked {
			t.Errorf("the second draw got %q", second.Blocks)
		}
	}
}

func TestAPublicURLIsAdmittedThroughAnyHolder(t *testing.T) {
	opts := easeltest.Options(t)
	local, _ := easeltest.SplitLink(easeltest.Connect(t, easeltest.Start(t, opts), easeltest.Client{}).Draw(easeltest.Button))
	status := func(host, origin string) int {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, local, nil)
		easeltest.Check(t, err)
		request.Host, request.Header = host, http.Header{"Origin": {origin}}
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		easeltest.Check(t, err)
		response.Body.Close()
		return response.StatusCode
	}
	opts.PublicURL = "https://box.example"
	public := easeltest.Start(t, opts)
	if link := easeltest.Connect(t, public, easeltest.Client{}).Draw(easeltest.Button); !strings.HasPrefix(link, "https://box.example/#") {
		t.Errorf("the link is %s", link)
	}
	for _, test := range []struct {
		host, origin string
		want         int
	}{
		{"box.example", "https://box.example", 200},
		{"box.example:443", "https://box.example", 200},
		{"localhost:8080", "https://box.example", 200},
		{"localhost:8080", "http://localhost:8080", 200},
		{"box.example", "http://box.example", 403},
		{"box.example", "https://box.example:8443", 403},
		{"other.example", "https://box.example", 403},
		{"localhost:8080", "http://localhost:8081", 403},
	} {
		if got := status(test.host, test.origin); got != test.want {
			t.Errorf("%s from %s got %d, want %d", test.host, test.origin, got, test.want)
		}
	}
	easeltest.Check(t, public.Close())
	if got := status("box.example", "https://box.example"); got != http.StatusForbidden {
		t.Errorf("after its Easel had ended, it got %d", got)
	}
}
