// Package watch tells pages when the content that a component names has changed.
//
// It polls, and only while a page is open. Unlike notifications, that also works on network drives and in
// containers, and for a file whose folder or link is replaced.
package watch

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// Interval is how often a [Probe] is called.
const Interval = 250 * time.Millisecond

// versionsChanged has a number that changes with a component's content, by its surface and then by its key.
const versionsChanged session.Topic[map[string]map[string]int64] = "versions"

// A Probe reports whether something has changed since it was made, or last called. Probes run one after
// another, so one that is costly must skip calls, or do its work in the background.
type Probe func() bool

// A Watcher follows the components of one session. It is safe for concurrent use.
type Watcher struct {
	session *session.Session
	ctx     context.Context
	cancel  context.CancelFunc
	polling safe.Group

	mu        sync.Mutex
	followers map[surface.Ref]*follower
	versions  map[string]map[string]int64
	running   bool
}

type follower struct {
	node  *surface.Node
	what  string
	probe Probe
	// set is nil unless it was made by [Watcher.FollowFiles].
	set *fileSet
	// revision is the last in which the surface was seen to have the node. Only the poll uses it.
	revision int
}

// New returns a watcher that follows nothing yet. The caller must call [Watcher.Close].
func New(s *session.Session) *Watcher {
	w := &Watcher{session: s, followers: map[surface.Ref]*follower{}, versions: map[string]map[string]int64{}}
	w.ctx, w.cancel = context.WithCancel(context.Background())
	return w
}

// Close stops polling.
func (w *Watcher) Close() {
	w.mu.Lock()
	w.cancel()
	w.mu.Unlock()
	w.polling.Wait()
}

// Follow watches a component until it is changed or closed, when its page asks for it again. Call it before
// reading the content. It does nothing if the component is followed already under the same description of
// what is watched.
func (w *Watcher) Follow(ref surface.Ref, node *surface.Node, what string, newProbe func() Probe) {
	w.mu.Lock()
	old := w.followers[ref]
	w.mu.Unlock()
	if old != nil && old.node == node && old.what == what {
		return
	}
	f := &follower{node: node, what: what, probe: newProbe()}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.add(ref, f); old != nil && old.node == node {
		w.changed(ref) // another page may not have heard what the old probe had yet to report
	}
}

// add starts a follower, unless its component was drawn again during the request: it must not displace the new one's.
func (w *Watcher) add(ref surface.Ref, f *follower) {
	if now, _ := w.session.Component(ref, f.node.Type()); now != f.node {
		return
	}
	w.followers[ref] = f
	if !w.running && w.ctx.Err() == nil {
		w.running = true
		w.polling.Go(w.poll)
	}
}

func (w *Watcher) changed(ref surface.Ref) {
	if w.versions[ref.Surface] == nil {
		w.versions[ref.Surface] = map[string]int64{}
	}
	// A time differs from the versions of an earlier process too.
	w.versions[ref.Surface][ref.Key] = max(w.versions[ref.Surface][ref.Key]+1, time.Now().UnixMilli())
	versionsChanged.Publish(w.session, w.versions)
}

func (w *Watcher) poll() {
	tick := time.NewTicker(Interval)
	defer tick.Stop()
	for w.session.AwaitPage(w.ctx) {
		select {
		case <-w.ctx.Done():
			return
		case <-tick.C:
		}
		followers := w.current()
		if len(followers) == 0 {
			return
		}
		for ref, f := range followers {
			if changed, _ := safe.Call(func() (bool, error) { return f.probe(), nil }); changed {
				w.mu.Lock()
				w.changed(ref)
				w.mu.Unlock()
			}
		}
	}
}

// current lets go of the components that have been changed or closed, and returns the rest.
func (w *Watcher) current() map[surface.Ref]*follower {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ref, f := range w.followers {
		now, _, err := w.session.Read(ref.Surface)
		if err != nil {
			delete(w.versions, ref.Surface)
		}
		if err != nil || now.Revision != f.revision && now.Root.Find(ref.Key) != f.node {
			delete(w.followers, ref)
		}
		f.revision = now.Revision
	}
	w.running = len(w.followers) > 0
	return maps.Clone(w.followers)
}
