package review

import (
	"context"
	"slices"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// A scene is the server's copy of what a page shows of a surface. It serves one request.
type scene struct {
	*Service
	View
	ctx context.Context
	// drawn is blank if the surface is closed.
	drawn session.Surface
	nodes []*surface.Node
	// docs are in reading order.
	docs []*doc

	prints      map[*surface.Node]string
	successors  map[markedPart]*target
	trackers    map[[2]string]*anchor.Tracker
	commonLines map[[2]string][][2]int
}

// A doc is the text of one component, or of a file that its links lead to.
type doc struct {
	Showing
	// order is the component's among the surface's.
	order int
	// worded is set if its text is only the wording of a component that is no document.
	worded bool
	copy   document.Copy
	err    error
}

// A target is one part of a doc.
type target struct {
	*doc
	document.Part
	index int
}

// scene reads the documents of a view.
func (s *Service) scene(ctx context.Context, v View) *scene {
	sc := &scene{Service: s, View: v, ctx: ctx}
	var err error
	if sc.drawn, _, err = s.Session.Read(v.Surface); err != nil {
		return sc
	}
	if sc.Revision <= 0 || sc.Revision > sc.drawn.Revision {
		sc.Revision = sc.drawn.Revision
	}
	sc.nodes = slices.Collect(sc.drawn.Root.Nodes())
	for order, n := range sc.nodes {
		own := Showing{Key: n.Key()}
		var linked []Showing
		for _, shown := range v.Shown {
			if shown.Key == own.Key && len(shown.Trail) == 0 {
				own = shown
			} else if shown.Key == own.Key {
				linked = append(linked, shown)
			}
		}
		for _, shown := range append([]Showing{own}, linked...) {
			sc.docs = append(sc.docs, sc.read(order, shown))
		}
	}
	return sc
}

// lostPins are the threads whose elements a page could not find in one revision of a surface. Only a page can tell.
type lostPins struct {
	revision int
	threads  []string
}

// noteLostPins keeps what the scene's page reports, unless it shows an earlier revision.
func (sc *scene) noteLostPins(r *review) {
	if len(r.threads) == 0 || sc.Revision != sc.drawn.Revision {
		return
	}
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.lostPins[sc.Surface] = lostPins{sc.Revision, sc.Lost}
}

// sceneWithoutPage reads a surface as it is now, for the agent or an export. Its pins are as a page last found them.
func (s *Service) sceneWithoutPage(ctx context.Context, surfaceID string) *scene {
	sc := s.scene(ctx, View{Surface: surfaceID})
	s.mu.Lock()
	defer s.mu.Unlock()
	if lost := s.lostPins[surfaceID]; lost.revision == sc.Revision {
		sc.Lost = lost.threads
	}
	return sc
}

// read returns a version of a component's text.
func (sc *scene) read(order int, shown Showing) *doc {
	d, n := &doc{Showing: shown, order: order}, sc.nodes[order]
	if copier, ok := sc.Documents[n.Type()].(document.Copier); ok {
		d.copy, d.err = copier.Copy(sc.ctx, document.View{Ref: sc.ref(shown.Key), Shown: shown.Shown, Owner: sc.Owner})
	} else if sc.Documents[n.Type()] == nil {
		d.worded, d.copy.Parts = true, []document.Part{document.NewPart(document.Name{}, anchor.New(n.Wording(), 1))}
	}
	return d
}

func (sc *scene) ref(key string) surface.Ref { return surface.Ref{Surface: sc.Surface, Key: key} }

// orderOf returns the index of the component with a key, or -1.
func (sc *scene) orderOf(key string) int {
	return slices.IndexFunc(sc.nodes, func(n *surface.Node) bool { return n.Key() == key })
}

// latest returns the scene as its files are now, and reports whether that differs from what the page shows.
func (sc *scene) latest() (_ *scene, stale bool) {
	now := &scene{Service: sc.Service, View: sc.View, ctx: sc.ctx, drawn: sc.drawn, nodes: sc.nodes}
	for _, shown := range sc.docs {
		d := shown
		if shown.Version != "" {
			d = sc.read(shown.order, Showing{shown.Key, document.Shown{Trail: shown.Trail}})
			stale = stale || shown.err != nil || d.err != nil || d.copy.Version != shown.copy.Version
		}
		now.docs = append(now.docs, d)
	}
	return now, stale
}

// targets returns every part of every doc.
func (sc *scene) targets() (all []*target) {
	for _, d := range sc.docs {
		all = append(all, d.targets()...)
	}
	return all
}

func (d *doc) targets() (all []*target) {
	for i, p := range d.copy.Parts {
		all = append(all, &target{d, p, i})
	}
	return all
}
