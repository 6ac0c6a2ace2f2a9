package tables

import (
	"maps"
	"time"

	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// grace keeps a file that no surface names, for the call that has checked it and has yet to commit.
const grace = 5 * time.Second

// startSweeping starts the sweep unless it runs. The caller holds the mutex.
func (s *Service) startSweeping() {
	if !s.sweeping && s.ctx.Err() == nil {
		s.sweeping = true
		s.sweeper.Go(s.sweep)
	}
}

// sweep lets go of the sources and inline rows that no surface has, for as long as there are any.
func (s *Service) sweep() {
	tick := time.NewTicker(grace)
	defer tick.Stop()
	var known namedSources
	for more := true; more; {
		select {
		case <-s.ctx.Done():
			return
		case <-tick.C:
		}
		named, drawn := known.update(s.session.Surfaces())
		s.mu.Lock()
		maps.DeleteFunc(s.sources, func(key surface.Source, f *source) bool { return !named[key] && time.Since(f.wanted) > grace })
		maps.DeleteFunc(s.inlines, func(id surface.RowsID, in *inline) bool { return !drawn[id] && time.Since(in.wanted) > grace })
		more = len(s.sources)+len(s.inlines) > 0
		s.sweeping = more
		s.mu.Unlock()
	}
}

// namedSources remembers the sources of each surface, so that a sweep reads only the trees that have changed.
type namedSources map[string]treeSources

type treeSources struct {
	tree surface.Tree
	data []surface.Data
}

func (n *namedSources) update(surfaces []session.Surface) (map[surface.Source]bool, map[surface.RowsID]bool) {
	open, sources, inline := namedSources{}, map[surface.Source]bool{}, map[surface.RowsID]bool{}
	for _, f := range surfaces {
		known := (*n)[f.ID]
		if known.tree != f.Root {
			known = treeSources{f.Root, f.Root.Data()}
		}
		open[f.ID] = known
		for _, d := range known.data {
			sources[d.Source], inline[d.RowsID()] = true, true
		}
	}
	*n = open
	return sources, inline
}
