package web_test

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/upload"
)

func TestUploads(t *testing.T) {
	base, token := easeltest.SplitLink(serve(t, easeltest.Options(t)))
	ask := func(token, method, query string, body io.Reader, status int) string {
		t.Helper()
		req, err := http.NewRequestWithContext(t.Context(), method, base+"uploads?"+query, body)
		easeltest.Check(t, err)
		req.Header.Set("Authorization", "Bearer "+token)
		req.Header.Set("Expect", "100-continue")
		resp, err := http.DefaultClient.Do(req)
		easeltest.Check(t, err)
		defer resp.Body.Close()
		text, _ := io.ReadAll(resp.Body)
		if resp.StatusCode != status {
			t.Fatalf("%s %s: %s: %s", method, query, resp.Status, text)
		}
		return string(text)
	}
	const picture = "GIF89a and so on"
	path := ask(token, "POST", "name=../a+b.gif", strings.NewReader(picture), 200)
	if data, err := os.ReadFile(path); err != nil || string(data) != picture || filepath.Base(path) != "a_b.gif" {
		t.Errorf("%s holds %q: %v", path, data, err)
	}
	if got := ask(token, "GET", "path="+url.QueryEscape(path), nil, 200); got != picture {
		t.Errorf("got back %q", got)
	}
	ask("wrong", "POST", "name=a", strings.NewReader("a"), 401)
	ask("wrong", "GET", "path="+url.QueryEscape(path), nil, 401)
	ask(token, "GET", "path="+url.QueryEscape(ask(token, "POST", "name=a.png", strings.NewReader("<html>"), 200)), nil, 415)
	ask(token, "GET", "path="+url.QueryEscape(filepath.Join(t.TempDir(), "a.gif")), nil, 404)

	large := bytes.NewReader(make([]byte, upload.MaxBytes+1))
	if said := ask(token, "POST", "name=large.bin", large, 413); !strings.Contains(said, "25 MiB") || large.Len() <= upload.MaxBytes {
		t.Errorf("said %q with %d bytes unread", said, large.Len())
	}
}
