package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/store"
)

// The kinds of the store's records. A text is stored once for a surface, however many threads and rounds refer to it.
const (
	reviewKind = "review"
	threadKind = "thread"
	roundKind  = "round"
	textKind   = "reviewed_text"
)

type storedText struct {
	Surface string `json:"surface"`
	Digest  string `json:"digest"`
	anchor.Text
}

// Open loads a session's reviews from its store.
func Open(c Config) (*Service, error) {
	s := &Service{Config: c, reviews: map[string]*review{}, lostPins: map[string]lostPins{}}
	of := func(surfaceID string) *review {
		s.reviews[surfaceID] = s.current(surfaceID)
		return s.reviews[surfaceID]
	}
	err := cmp.Or(
		load(c.Store, reviewKind, func(h *header) { of(h.Surface).header = *h }),
		load(c.Store, threadKind, func(t *thread) { of(t.Surface).threads = append(of(t.Surface).threads, t) }),
		load(c.Store, roundKind, func(r *round) { of(r.Surface).rounds = append(of(r.Surface).rounds, r) }),
		load(c.Store, textKind, func(t *storedText) { of(t.Surface).texts[t.Digest] = t.Text }))
	for _, r := range s.reviews {
		c.Session.Place(r.Seq)
		s.apply(&review{}, r)
	}
	return s, err
}

func load[T any](st *store.Store, kind string, add func(*T)) error {
	return st.Load(kind, func(data []byte) error {
		value := new(T)
		if err := json.Unmarshal(data, value); err != nil {
			return err
		}
		add(value)
		return nil
	})
}

// recordsSince completes a review that is about to replace another, and returns the records that differ.
func (r *review) recordsSince(old *review) []store.Record {
	r.Rounds = nil
	for _, kept := range r.rounds {
		r.Rounds = append(r.Rounds, kept.Round)
	}
	used := r.digests()
	maps.DeleteFunc(r.texts, func(digest string, _ anchor.Text) bool { return !used[digest] })

	records := []store.Record{{Kind: reviewKind, ID: r.Surface, Data: jsonx.Marshal(r.header)}}
	add := func(kind string, id any, data []byte) {
		records = append(records, store.Record{Kind: kind, ID: r.itemID(id), Data: data})
	}
	// What has changed is not removed first, so that it keeps its place in the store's order.
	changedThreads, removedThreads := differences(old.threads, r.threads, func(t *thread) string { return t.ID })
	for _, t := range changedThreads {
		add(threadKind, t.ID, jsonx.Marshal(t))
	}
	for _, t := range removedThreads {
		add(threadKind, t.ID, nil)
	}
	changedRounds, removedRounds := differences(old.rounds, r.rounds, func(r *round) int { return r.Number })
	for _, changed := range changedRounds {
		add(roundKind, changed.Number, jsonx.Marshal(changed))
	}
	for _, removed := range removedRounds {
		add(roundKind, removed.Number, nil)
	}
	for digest, text := range r.texts {
		if _, stored := old.texts[digest]; !stored {
			add(textKind, digest, jsonx.Marshal(storedText{r.Surface, digest, text}))
		}
	}
	for digest := range old.texts {
		if !used[digest] {
			add(textKind, digest, nil)
		}
	}
	return records
}

// digests returns those of the texts that the review needs.
func (r *review) digests() map[string]bool {
	used := map[string]bool{}
	for _, t := range r.threads {
		for _, m := range t.Marks {
			used[m.Part.Digest], used[m.Siblings] = true, true
		}
	}
	for _, kept := range r.rounds {
		for _, p := range kept.texts() {
			used[p.Digest] = true
		}
	}
	return used
}

func (r *review) itemID(id any) string { return fmt.Sprint(id, " ", r.Surface) }

// differences returns the items that are new or replaced, and those that are gone.
func differences[T any, ID comparable](old, now []*T, idOf func(*T) ID) (changed, removed []*T) {
	left := make(map[ID]*T, len(old))
	for _, item := range old {
		left[idOf(item)] = item
	}
	for _, item := range now {
		if left[idOf(item)] != item {
			changed = append(changed, item)
		}
		delete(left, idOf(item))
	}
	for _, item := range left {
		removed = append(removed, item)
	}
	return changed, removed
}

// apply puts a stored review in place of the last, and tells the pages.
func (s *Service) apply(old, next *review) {
	s.reviews[next.Surface] = next
	reviewChanged.PublishItem(s.Session, next.Surface, next.Review)
	changed, removed := differences(old.threads, next.threads, func(t *thread) string { return t.ID })
	for _, t := range changed {
		threadChanged.PublishItem(s.Session, next.itemID(t.ID), t.Thread)
	}
	for _, t := range removed {
		threadChanged.RemoveItem(s.Session, next.itemID(t.ID), Thread{Surface: t.Surface, ID: t.ID, Comments: []Comment{}, Deleted: true})
	}
}
