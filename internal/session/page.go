package session

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/easel/easel/internal/jsonx"
)

// A page that falls this far behind gets a snapshot in place of what it missed.
const (
	maxQueuedEvents = 4096
	maxQueuedBytes  = 64 << 20
)

// A Page is one browser tab's view of the event stream.
type Page struct {
	session *Session
	owner   bool
	unseen  bool // no user is looking at it
	ready   chan struct{}

	// Guarded by the session's mutex.
	queue  [][]byte
	queued int
	behind bool // it needs a snapshot
	silent bool // it did not confirm the last paint in time
}

// Connect adds a page, whose first event is a snapshot. The caller must call [Page.Disconnect].
func (s *Session) Connect(owner bool) *Page { return s.connect(&Page{owner: owner}) }

// Observe is [Session.Connect] for a page that no user sees. Nothing waits for it, or takes it for an open tab.
func (s *Session) Observe() *Page { return s.connect(&Page{unseen: true, silent: true}) }

func (s *Session) connect(p *Page) *Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.session, p.ready, p.behind = s, make(chan struct{}, 1), true
	p.ready <- struct{}{}
	s.pages[p] = true
	s.wake()
	return p
}

// Disconnect removes the page.
func (p *Page) Disconnect() {
	s := p.session
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.pages, p)
	s.wake()
}

// AwaitPage reports whether a page is connected, or connects before ctx ends.
func (s *Session) AwaitPage(ctx context.Context) bool { return s.awaitPages(ctx, s.anyPageSeen) }

// AwaitOwner is [Session.AwaitPage] for a page that has the owner's link.
func (s *Session) AwaitOwner(ctx context.Context) bool {
	return s.awaitPages(ctx, func() bool { return s.anyPage(func(p *Page) bool { return p.owner && !p.unseen }) })
}

// AwaitNoPage reports whether no page is connected, or the last one goes before ctx ends.
func (s *Session) AwaitNoPage(ctx context.Context) bool {
	return s.awaitPages(ctx, func() bool { return !s.anyPageSeen() })
}

func (s *Session) awaitPages(ctx context.Context, met func() bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !met() && ctx.Err() == nil {
		s.await(ctx)
	}
	return met()
}

func (s *Session) anyPageSeen() bool { return s.anyPage(func(p *Page) bool { return !p.unseen }) }

func (s *Session) anyPage(match func(*Page) bool) bool {
	for p := range s.pages {
		if match(p) {
			return true
		}
	}
	return false
}

// Ready receives a value when [Page.Events] may have something to return.
func (p *Page) Ready() <-chan struct{} { return p.ready }

// Events returns the events since the last call, each a JSON object that must not be changed.
func (p *Page) Events() [][]byte {
	s := p.session
	s.mu.Lock()
	defer s.mu.Unlock()
	events := p.queue
	if p.behind {
		events = [][]byte{s.snapshot(p.owner)}
		for _, topic := range slices.Sorted(maps.Keys(s.topics)) {
			events = append(events, s.topics[topic])
		}
	}
	p.queue, p.queued, p.behind = nil, 0, false
	return events
}

// Publish sends pages the latest value of some state that is kept outside the session. A page that connects
// later gets it after its snapshot.
func (t Topic[T]) Publish(s *Session, value T) { t.PublishItem(s, "", value) }

// PublishItem is [Topic.Publish] for one of many values of a topic.
func (t Topic[T]) PublishItem(s *Session, id string, value T) {
	topic, e := string(t)+" "+id, t.Event(value)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !bytes.Equal(e, s.topics[topic]) {
		s.topics[topic] = e
		s.publish(e)
	}
}

// RemoveItem sends the pages that are connected an item's last value. Later ones hear nothing of it.
func (t Topic[T]) RemoveItem(s *Session, id string, last T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.topics, string(t)+" "+id)
	s.publish(t.Event(last))
}

func (s *Session) publish(event []byte) {
	for p := range s.pages {
		if p.behind {
			continue
		}
		p.queue, p.queued = append(p.queue, event), p.queued+len(event)
		if len(p.queue) > maxQueuedEvents || p.queued > maxQueuedBytes {
			p.queue, p.behind = nil, true
		}
		select {
		case p.ready <- struct{}{}:
		default:
		}
	}
}

func (s *Session) snapshot(owner bool) []byte {
	info := s.store.Info()
	entries := make([]*Entry, len(s.timeline.entries))
	for i, e := range s.timeline.entries {
		entries[i] = &e.Entry
	}
	described := Description{info.ID, info.Name, info.Project}
	head := jsonx.Marshal(Snapshot{"snapshot", described, owner, s.Ended(), s.agent, entries, s.views, nil})
	var surfaces [][]byte
	for _, d := range s.ordered() {
		surfaces = append(surfaces, d.forPage())
	}
	return slices.Concat(head[:len(head)-1], []byte(`,"surfaces":[`), bytes.Join(surfaces, []byte(",")), []byte("]}"))
}
