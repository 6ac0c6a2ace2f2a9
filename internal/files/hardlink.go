package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A file does not know its other names, and package managers and data tools link harmless files all the time.
// So a file with several names is looked for among the private ones, nearest first and within bounds.
const (
	// searchEntries is how many names are looked at below each folder that a search starts from.
	searchEntries = 20_000
	// searchHolds is how long an answer is kept, since a file in view is opened several times a second.
	searchHolds = time.Minute
)

type linkCache struct {
	mu       sync.Mutex
	searches []linkSearch
}

type linkSearch struct {
	file    os.FileInfo
	path    string
	names   uint64
	at      time.Time
	private bool
}

// linkedToPrivate reports whether an open file is also a private one.
func (f Folders) linkedToPrivate(file *os.File, path string) bool {
	info, err := file.Stat()
	if err != nil {
		return true
	}
	names := linkCount(file, info)
	if names < 2 {
		return false
	}
	c := f.links
	c.mu.Lock()
	defer c.mu.Unlock()
	c.searches = slices.DeleteFunc(c.searches, func(s linkSearch) bool { return time.Since(s.at) > searchHolds })
	for _, s := range c.searches {
		if s.path == path && s.names == names && os.SameFile(s.file, info) {
			return s.private
		}
	}
	starts := slices.Concat([]string{f.home, f.project, filepath.Dir(path)}, f.places.State, f.places.Named)
	private := slices.ContainsFunc(starts, func(dir string) bool { return f.hasPrivateName(dir, info) })
	c.searches = append(c.searches, linkSearch{info, path, names, time.Now(), private})
	return private
}

// hasPrivateName searches a folder breadth first. Of the home folder it takes only what is hidden.
func (f Folders) hasPrivateName(start string, file os.FileInfo) bool {
	left := searchEntries
	for queue := []string{start}; len(queue) > 0 && left > 0; queue = queue[1:] {
		folder, err := os.Open(queue[0])
		if err != nil {
			continue
		}
		entries, _ := folder.ReadDir(left) // what cannot be listed cannot be searched
		folder.Close()
		left -= len(entries)
		for _, entry := range entries {
			path := filepath.Join(queue[0], entry.Name())
			if entry.IsDir() && (queue[0] != f.home || strings.HasPrefix(entry.Name(), ".")) {
				queue = append(queue, path)
			} else if info, err := entry.Info(); err == nil && os.SameFile(info, file) && f.privacy(path) != "" {
				return true
			}
		}
	}
	return false
}
