// Package feed connects a session's tables and charts to their rows, which are inline or in a file.
//
// A file is read when a call names it or a page asks for its rows, and is let go of once no surface names
// it. In between, the hub only watches it and tells pages when it has changed. Pages name a component,
// never a file, and a file is looked up in the allowed [Folders] each time that it is read.
package feed

import (
	"context"
	"sync"
	"time"
	"weak"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// A Hub holds the files that a session's surfaces name. It is safe for concurrent use.
type Hub struct {
	session *session.Session
	folders Folders
	ctx     context.Context
	cancel  context.CancelFunc
	watcher sync.WaitGroup

	mu       sync.Mutex
	feeds    map[surface.Source]*feed
	watching bool
	inlines  map[string]weak.Pointer[inline]
}

// New returns a hub that holds nothing yet. The caller must call [Hub.Close].
func New(s *session.Session, folders Folders) *Hub {
	ctx, cancel := context.WithCancel(context.Background())
	return &Hub{
		session: s, folders: folders, ctx: ctx, cancel: cancel,
		feeds: map[surface.Source]*feed{}, inlines: map[string]weak.Pointer[inline]{},
	}
}

// Close stops watching.
func (h *Hub) Close() {
	h.mu.Lock()
	h.cancel()
	h.mu.Unlock()
	h.watcher.Wait()
}

// feed returns the feed of a source, which is watched from now on.
func (h *Hub) feed(source surface.Source) *feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := h.feeds[source]
	if f == nil {
		f = newFeed(h.folders, source)
		h.feeds[source] = f
	}
	f.wanted = time.Now()
	if !h.watching && h.ctx.Err() == nil {
		h.watching = true
		h.watcher.Go(h.watch)
	}
	return f
}

// A Ref names a table or chart.
type Ref struct{ Surface, Key string }

func (h *Hub) find(ref Ref, typ string) (surface.Data, error) {
	if f, _, err := h.session.Read(ref.Surface); err == nil {
		for _, d := range f.Root.Data() {
			if d.Key == ref.Key && d.Type == typ {
				return d, nil
			}
		}
	}
	return surface.Data{}, fault.New(surface.CodeControlChanged, "The agent has changed or closed this %s.", typ)
}

// with calls use with the rows of a table or chart, which use must not keep. If the file cannot be read now,
// stale says why, and the rows are the last that could be, or nil.
func (h *Hub) with(d surface.Data, verify bool, use func(t *dataset.Table, stale error) error) error {
	if d.Source.Path == "" {
		in := h.inline(d.Key)
		in.mu.Lock()
		defer in.mu.Unlock()
		in.catchUp(d)
		return use(in.table, nil)
	}
	f := h.feed(d.Source)
	f.mu.Lock()
	defer f.mu.Unlock()
	stale := f.refresh(verify)
	return use(f.file.Table(), stale)
}
