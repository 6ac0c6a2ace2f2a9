package easeltest

import (
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"
)

// A Project is an Easel in this process, whose agent shows files.
type Project struct {
	*Agent
	// Dir is the project's folder.
	Dir string
}

// StartProject starts an Easel in a folder that has these files, by their paths.
func StartProject(t testing.TB, files map[string]string) *Project {
	t.Helper()
	opts := Options(t)
	p := &Project{Connect(t, Start(t, opts), Client{}), opts.Extensions.Dir}
	for path, content := range files {
		p.Write(path, content)
	}
	return p
}

// Write writes a file of the project.
func (p *Project) Write(path, content string) {
	p.t.Helper()
	path = filepath.Join(p.Dir, path)
	Check(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(p.t, os.WriteFile(path, []byte(content), 0o644))
}

// Render draws a component as the surface "s", and returns the result or the error.
func (p *Project) Render(component string) Result {
	p.t.Helper()
	r, err := p.Try(p.t.Context(), "render_ui", `{"surface_id":"s","component":`+component+"}")
	Check(p.t, err)
	return r
}

// AskRoot sends a request about the root of the first surface in the page's snapshot, and returns the reply.
func (p *Page) AskRoot(request string, fields map[string]any) gjson.Result {
	p.t.Helper()
	id, first := rand.Text(), p.Snapshot.Get("surfaces.0")
	message := map[string]any{"type": request, "id": id, "surface": first.Get("id").Str, "key": first.Get("root.key").Str}
	maps.Copy(message, fields)
	p.Send(message)
	return p.Await("id", id)
}
