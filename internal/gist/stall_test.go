package gist

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/easel/easel/internal/gist/gisttest"
)

func TestASilentGitHubIsGivenUp(t *testing.T) {
	for _, start := range []string{"", `{"id":`} {
		server := gisttest.New(t)
		server.Use(t, gisttest.Token)
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			_, _ = io.Copy(io.Discard, r.Body)
			if start != "" {
				_, _ = io.WriteString(w, start)
				_ = http.NewResponseController(w).Flush()
			}
			<-r.Context().Done()
			return true
		})
		client, err := FromEnv()
		if err != nil {
			t.Fatal(err)
		}
		client.patience = 100 * time.Millisecond
		_, err = client.call(t.Context(), http.MethodPost, "/gists", client.token(t.Context()), map[string]string{})
		if err == nil || !strings.Contains(err.Error(), "did not answer for 100ms") {
			t.Errorf("after %q: %v", start, err)
		}
	}
}
