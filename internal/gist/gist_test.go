package gist_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/gist"
	"github.com/easel/easel/internal/gist/gisttest"
)

func connect(t *testing.T, token string) (*gisttest.Server, *gist.Client) {
	server := gisttest.New(t)
	server.Use(t, token)
	client, err := gist.FromEnv()
	if err != nil {
		t.Fatal(err)
	}
	return server, client
}

func download(t *testing.T, client *gist.Client, id string) (map[string]string, error) {
	g, err := client.Get(t.Context(), id, "")
	if err != nil {
		return nil, err
	}
	return client.Contents(t.Context(), g)
}

func wantFault(t *testing.T, err error, code, text string) {
	t.Helper()
	if err == nil || fault.From(err).Code != code || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %s with %q", err, code, text)
	}
}

func TestAnyoneReadsAGistWhole(t *testing.T) {
	want := map[string]string{"a.png": "\x89PNG\xff\x00", "big": strings.Repeat("é", 700_000), `z\after the big one`: "x"}
	for _, token := range []string{"", gisttest.Token, gisttest.Unscoped, "expired"} {
		server, client := connect(t, token)
		if got, err := download(t, client, server.Add(want)); err != nil || !maps.Equal(got, want) {
			t.Errorf("with the token %q, the files differ: %v", token, err)
		}
	}
}

func TestAGistIsNeverReadInPart(t *testing.T) {
	server, client := connect(t, "")
	many := map[string]string{}
	for i := range gist.MaxFiles + 1 {
		many[fmt.Sprint(i)] = "x"
	}
	_, err := download(t, client, server.Add(many))
	wantFault(t, err, fault.LimitExceeded, "more than 300 files")
	_, err = download(t, client, "abc")
	wantFault(t, err, gist.CodeNotFound, "no gist abc")

	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		raw := strings.Contains(r.URL.Path, "/raw/")
		if raw {
			_, _ = io.WriteString(w, "cut short")
		}
		return raw
	})
	_, err = download(t, client, server.Add(map[string]string{"big": strings.Repeat("x", 1<<20)}))
	wantFault(t, err, gist.CodeFailed, `"big"`)
}

func TestTheTokenDoesNotFollowARedirect(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"id":%q}`, "given:"+r.Header.Get("Authorization"))
	}))
	defer other.Close()
	server, client := connect(t, gisttest.Token)
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, other.URL, http.StatusFound)
		return true
	})
	if g, err := client.Get(t.Context(), "abc", ""); g.ID != "given:" || err != nil {
		t.Errorf("the other origin says %q, %v", g.ID, err)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for _, tt := range []struct {
		name, token string
		status      int
		header      map[string]string
		code, text  string
	}{
		{name: "no token", code: gist.CodeAuth, text: "gh auth login"},
		{name: "no scope", token: gisttest.Unscoped, code: gist.CodeAuth, text: "from GH_TOKEN lacks the gist scope"},
		{name: "expired", token: "expired", code: gist.CodeAuth, text: "Bad credentials"},
		{
			"hourly limit", gisttest.Token, http.StatusForbidden,
			map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": fmt.Sprint(time.Now().Add(150 * time.Minute).Unix())},
			gist.CodeRateLimited, "again in 2h",
		},
		{"secondary limit", gisttest.Token, http.StatusForbidden, map[string]string{"Retry-After": "30"}, gist.CodeRateLimited, "again in 30s"},
		{"bare 429", gisttest.Token, http.StatusTooManyRequests, nil, gist.CodeRateLimited, "again in 1m"},
		{"forbidden", gisttest.Token, http.StatusForbidden, map[string]string{"X-RateLimit-Remaining": "4999"}, gist.CodeAuth, "may write gists"},
		{"outage", gisttest.Token, http.StatusBadGateway, nil, gist.CodeFailed, "502"},
		{"not the API", gisttest.Token, http.StatusOK, nil, gist.CodeFailed, "check GITHUB_API_URL"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			server, client := connect(t, tt.token)
			server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
				for name, value := range tt.header {
					w.Header().Set(name, value)
				}
				if tt.status != 0 {
					gisttest.Refuse(w, tt.status, "No")
				}
				return tt.status != 0
			})
			_, err := client.Create(t.Context(), "", false, map[string]string{"a": "b"})
			wantFault(t, err, tt.code, tt.text)
		})
	}
}

func TestTheTokenComesFromGhLast(t *testing.T) {
	server, client := connect(t, "")
	host := strings.TrimPrefix(server.URL, "http://")
	name, script := "gh", fmt.Sprintf("#!/bin/sh\n[ \"$*\" = 'auth token --hostname %s' ] && echo %s\n", host, gisttest.Token)
	if runtime.GOOS == "windows" {
		name, script = "gh.bat", "@echo "+gisttest.Token
	}
	if err := os.WriteFile(filepath.Join(os.Getenv("PATH"), name), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := client.Create(t.Context(), "", false, map[string]string{"a": "b"}); err != nil {
		t.Error(err)
	}
	t.Setenv("GITHUB_TOKEN", gisttest.Unscoped)
	client, _ = gist.FromEnv()
	_, err := client.Create(t.Context(), "", false, map[string]string{"a": "b"})
	wantFault(t, err, gist.CodeAuth, "from GITHUB_TOKEN")
}

func TestAnAPIInTheClearIsRefused(t *testing.T) {
	t.Setenv("GITHUB_API_URL", "http://github.invalid/api/v3")
	_, err := gist.FromEnv()
	wantFault(t, err, fault.InvalidArgument, "https")
}
