// Package gisttest stands in for GitHub's gist API, with the behaviours that a client can get wrong.
//
// From https://docs.github.com/rest/gists/gists: content is cut at a megabyte and the list at 300 files,
// reading needs no token, writing without the gist scope is a 404, and an update keeps the files that it
// does not name. From users' reports: blank content is a 422 or deletes the file, and the megabyte is
// shared by all files, so small ones may come back empty.
package gisttest

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// The tokens that a [Server] knows.
const (
	Token    = "token-with-gist-scope"
	Unscoped = "token-without-gist-scope"
)

// A Gist is what a [Server] keeps of one.
type Gist struct {
	Public bool
	Files  map[string]string
}

// A Server is the API, and a second origin for raw files that fails the test if it is sent a token.
type Server struct {
	URL string
	raw string

	mu        sync.Mutex
	gists     map[string]Gist
	made      int
	intercept func(http.ResponseWriter, *http.Request) bool
}

// New starts a server that ends with the test.
func New(t testing.TB) *Server {
	s := &Server{gists: map[string]Gist{}}
	api, raw := http.NewServeMux(), http.NewServeMux()
	api.HandleFunc("POST /gists", s.write)
	api.HandleFunc("PATCH /gists/{id}", s.write)
	api.HandleFunc("GET /gists/{id}", func(w http.ResponseWriter, r *http.Request) { s.describe(w, http.StatusOK, r.PathValue("id")) })
	raw.HandleFunc("GET /{id}/raw/{key}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, s.gists[r.PathValue("id")].Files[r.PathValue("key")])
	})
	serve := func(next http.Handler, admit func(w http.ResponseWriter, token string) bool) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if admit(w, tokenOf(r)) && (s.intercept == nil || !s.intercept(w, r)) {
				next.ServeHTTP(w, r)
			}
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	s.raw = serve(raw, func(_ http.ResponseWriter, token string) bool {
		if token != "" {
			t.Error("a token was sent to the host of raw files")
		}
		return true
	})
	s.URL = serve(api, func(w http.ResponseWriter, token string) bool {
		known := token == "" || token == Token || token == Unscoped
		if !known {
			Refuse(w, http.StatusUnauthorized, "Bad credentials")
		}
		return known
	})
	return s
}

// Use points this process at the server with a token, which may be empty, and hides the machine's tokens and gh.
func (s *Server) Use(t testing.TB, token string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GH_") || strings.HasPrefix(name, "GITHUB_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("PATH", t.TempDir())
	t.Setenv("GITHUB_API_URL", s.URL)
	t.Setenv("GH_TOKEN", token)
}

// Intercept lets a function see each request first. It reports whether it has answered.
func (s *Server) Intercept(f func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = f
}

// Add stores a secret gist as a git push could, with any names and contents, and returns its id.
func (s *Server) Add(files map[string]string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := s.newID()
	s.gists[id] = Gist{Files: files}
	return id
}

// Delete removes a gist.
func (s *Server) Delete(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.gists, id)
}

// Gists returns every gist, by id.
func (s *Server) Gists() map[string]Gist {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.gists)
}

// Refuse answers with an error in GitHub's form.
func Refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, map[string]any{"message": message})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func tokenOf(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (s *Server) newID() string {
	s.made++
	return fmt.Sprintf("%032x", s.made)
}

func (s *Server) write(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Public bool
		Files  map[string]*struct{ Content string }
	}
	id := r.PathValue("id")
	old, exists := s.gists[id]
	switch {
	case tokenOf(r) == "":
		Refuse(w, http.StatusUnauthorized, "Requires authentication")
		return
	case tokenOf(r) == Unscoped || id != "" && !exists:
		Refuse(w, http.StatusNotFound, "Not Found")
		return
	case json.NewDecoder(r.Body).Decode(&body) != nil:
		Refuse(w, http.StatusBadRequest, "Problems parsing JSON")
		return
	}
	files := map[string]string{}
	maps.Copy(files, old.Files)
	for key, f := range body.Files {
		_, present := files[key]
		blank := f == nil || strings.TrimSpace(f.Content) == ""
		switch {
		case blank && !present, strings.Contains(key, "/"):
			answer(w, http.StatusUnprocessableEntity, map[string]any{
				"message": "Validation Failed", "errors": []any{map[string]string{"resource": "Gist", "code": "missing_field", "field": "files"}},
			})
			return
		case blank:
			delete(files, key)
		default:
			files[key] = f.Content
		}
	}
	status, public := http.StatusOK, old.Public
	if !exists {
		id, status, public = s.newID(), http.StatusCreated, body.Public
	}
	s.gists[id] = Gist{public, files}
	s.describe(w, status, id)
}

func (s *Server) describe(w http.ResponseWriter, status int, id string) {
	g, ok := s.gists[id]
	if !ok {
		Refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	keys := slices.Sorted(maps.Keys(g.Files))
	files, budget := map[string]any{}, 1_000_000
	for _, key := range keys[:min(len(keys), 300)] {
		content := g.Files[key]
		part := content[:min(len(content), budget)]
		budget -= len(part)
		files[key] = map[string]any{
			"filename": key, "size": len(content), "content": part, "truncated": len(part) < len(content),
			"raw_url": s.raw + "/" + id + "/raw/" + url.PathEscape(key),
		}
	}
	answer(w, status, map[string]any{
		"id": id, "html_url": s.URL + "/gist/octocat/" + id, "public": g.Public, "owner": map[string]string{"login": "octocat"},
		"files": files, "truncated": len(keys) > 300,
	})
}
