package watch

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/surface"
)

const (
	// maxSetFiles bounds the files of one component. Those that were read longest ago give way.
	maxSetFiles = 600
	// maxUnsettled is how many polls a change is kept back while the files go on changing.
	maxUnsettled = 4
)

// FollowFiles is [Watcher.Follow] for a component whose files are known only as it is read. Call add before reading
// each. A change is reported once the files are still, so that a save in several steps shows as one.
func (w *Watcher) FollowFiles(ref surface.Ref, node *surface.Node, folders files.Folders) (add func(path string)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f := w.followers[ref]
	if f == nil || f.node != node || f.set == nil {
		set := &fileSet{folders: folders}
		f = &follower{node: node, probe: set.changed, set: set}
		w.add(ref, f)
	}
	return f.set.add
}

// A fileSet has the files that any page has read for a component.
type fileSet struct {
	folders files.Folders

	mu        sync.Mutex
	files     []seenFile
	unsettled int
}

type seenFile struct {
	path string
	info fs.FileInfo
}

func (s *fileSet) add(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.files, func(f seenFile) bool { return f.path == path }); i >= 0 {
		known := s.files[i] // another page may have yet to hear of its change
		s.files = append(slices.Delete(s.files, i, i+1), known)
		return
	}
	s.files = append(s.files[max(0, len(s.files)+1-maxSetFiles):], seenFile{path, s.folders.Stat(path)})
}

func (s *fileSet) changed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	moving := false
	for i, f := range s.files {
		s.files[i].info = s.folders.Stat(f.path)
		moving = moving || !files.Unchanged(f.info, s.files[i].info)
	}
	if moving && s.unsettled < maxUnsettled {
		s.unsettled++
		return false
	}
	changed := s.unsettled > 0
	s.unsettled = 0
	return changed
}
