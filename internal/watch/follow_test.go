package watch

import (
	"fmt"
	"testing"

	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

func TestASlowRequestDoesNotDisplaceTheComponentThatWasDrawnSince(t *testing.T) {
	st := store.NewProject(t.TempDir(), "/project").New()
	defer st.Close()
	s, err := session.Open(st)
	if err != nil {
		t.Fatal(err)
	}
	draw := func(source string) (surface.Ref, *surface.Node) {
		call, err := surface.Parse(fmt.Appendf(nil, `{"surface_id":"s","component":{"type":"diff","id":"d","source":%q}}`, source), "/project")
		if err != nil {
			t.Fatal(err)
		}
		drawn, err := s.Draw(session.Agent, call)
		if err != nil {
			t.Fatal(err)
		}
		return surface.Ref{Surface: "s", Key: drawn.Root.Root().Key()}, drawn.Root.Root()
	}
	_, before := draw("a.patch")
	ref, now := draw("b.patch")

	w := New(s)
	defer w.Close()
	quiet := func() Probe { return func() bool { return false } }
	for name, follow := range map[string]func(*surface.Node){
		"Follow":      func(n *surface.Node) { w.Follow(ref, n, "", quiet) },
		"FollowFiles": func(n *surface.Node) { w.FollowFiles(ref, n, files.Folders{}) },
	} {
		follow(now)
		follow(before)
		if f := w.current()[ref]; f == nil || f.node != now {
			t.Errorf("after %s, the component is no longer followed", name)
		}
	}
}
