package tables

import (
	"io/fs"
	"maps"
	"os"
	"time"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

const (
	// pollInterval is how often files are looked at. Unlike notifications, polling also works on network
	// drives and in containers, and for a file whose folder or link is replaced.
	pollInterval = 250 * time.Millisecond
	// grace keeps a file that no surface names, for the call that has checked it and has yet to commit.
	grace = 5 * time.Second
)

// fileVersions has, for each source that is being followed, a number that changes with the file.
const fileVersions session.Topic[map[string]int64] = "feeds"

// watch publishes a new version of each file that changes, for as long as there are sources.
func (s *Service) watch() {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var fileStates map[surface.File]fileState
	var named namedSources
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
		}
		paths := s.sweep(named.update(s.session.Surfaces()))
		if len(paths) == 0 {
			return
		}
		now, versions := map[surface.File]fileState{}, map[string]int64{}
		for path := range paths {
			now[path] = fileStates[path].next(s.stat(path))
			versions[path.Path] = max(versions[path.Path], now[path].version)
		}
		fileStates = now
		fileVersions.Publish(s.session, versions)
	}
}

// sweep lets go of the sources that no surface names, and returns the paths of the rest.
func (s *Service) sweep(named map[surface.Source]bool) map[surface.File]bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.sources, func(key surface.Source, f *source) bool { return !named[key] && time.Since(f.wanted) > grace })
	paths := map[surface.File]bool{}
	for source := range s.sources {
		paths[source.File] = true
	}
	s.watching = len(paths) > 0
	return paths
}

// stat returns nil for a file that cannot be opened.
func (s *Service) stat(named surface.File) fs.FileInfo {
	file, err := s.folders.From(named.Dir).Open(named.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, _ := file.Stat()
	return info
}

// A fileState is how a file looked at the last poll.
type fileState struct {
	info fs.FileInfo
	// version is the time of the last news, in milliseconds, and so differs from that of any earlier watcher.
	version int64
	quiet   bool
}

// next makes a new version if the file has changed, and once more when it has then been quiet for a while,
// which is when a source verifies it.
func (s fileState) next(info fs.FileInfo) fileState {
	now := time.Now().UnixMilli()
	switch {
	case s.version == 0 || !sameState(s.info, info):
		return fileState{info, now, false}
	case !s.quiet && now-s.version > (dataset.Quiet+pollInterval).Milliseconds():
		return fileState{info, now, true}
	}
	return s
}

func sameState(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// namedSources remembers the sources of each surface, so that a poll reads only the trees that have changed.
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
