package tables

import (
	"maps"
	"time"

	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// grace keeps a file that no surface names, for the call that has checked it and has yet to commit.
const grace = 5 * time.Second

// sweep lets go of the sources that no surface names, for as long as there are any.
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
		named := known.update(s.session.Surfaces())
		s.mu.Lock()
		maps.DeleteFunc(s.sources, func(key surface.Source, f *source) bool { return !named[key] && time.Since(f.wanted) > grace })
		more = len(s.sources) > 0
		s.sweeping = more
		s.mu.Unlock()
	}
}

// namedSources remembers the sources of each surface, so that a sweep reads only the trees that have changed.
type namedSources map[string]treeSources

type treeSources struct {
	tree    surface.Tree
	sources []surface.Source
}

func (n *namedSources) update(surfaces []session.Surface) map[surface.Source]bool {
	open, all := namedSources{}, map[surface.Source]bool{}
	for _, f := range surfaces {
		known := (*n)[f.ID]
		if known.tree != f.Root {
			known = treeSources{tree: f.Root}
			for _, d := range f.Root.Data() {
				known.sources = append(known.sources, d.Source)
			}
		}
		open[f.ID] = known
		for _, source := range known.sources {
			all[source] = true
		}
	}
	*n = open
	return all
}
