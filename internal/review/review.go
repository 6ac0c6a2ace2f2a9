// Package review keeps the user's comments on surfaces, and sends them to the agent in batches.
//
// A comment is stored with the text that it was made on, and never changed by what happens to that text. Where it stands
// now is worked out anew for each version that a page shows. If that cannot be told for sure, it is outdated.
//
// Only the user removes anything: an agent can reply, and a redraw or a closed surface changes no thread.
package review

import (
	"maps"
	"slices"
	"sync"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/scrollback"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tables"
	"github.com/easel/easel/internal/upload"
)

// CodeCommentNotFound is the code of an error about a comment that a surface does not have.
const CodeCommentNotFound = "comment_not_found"

// Config has the session, and the ways to what its surfaces show.
type Config struct {
	Session   *session.Session
	Store     *store.Store
	Documents document.Readers
	Folders   files.Folders
	Logs      *scrollback.Service
	Tables    *tables.Service
	Uploads   upload.Folder
}

// A Service has the reviews of one session. It is safe for concurrent use.
type Service struct {
	Config

	// mu is taken before the session's.
	mu      sync.Mutex
	reviews map[string]*review
	// lostPins has what a page last reported of each surface that has threads.
	lostPins map[string]lostPins
}

// A review is all that belongs to one surface. It is replaced, not changed, and so are its threads and rounds.
type review struct {
	header
	threads []*thread
	rounds  []*round
	// texts has what the threads and rounds refer to, by digest.
	texts map[string]anchor.Text
}

type header struct {
	Review
	// Comments and Batches count all that there have been, so that no id or number is used twice.
	Comments int `json:"comments"`
	Batches  int `json:"batches"`
	// Requests are the ids of the latest requests that added a comment.
	Requests []string `json:"requests,omitempty"`
	// ClosedNotes are the latest that were sent while the surface was closed. Their batches have no round to keep them.
	ClosedNotes []sentNote `json:"closedNotes,omitempty"`
}

// A sentNote is given back if the message with its seq is withdrawn.
type sentNote struct {
	Seq  int64  `json:"seq"`
	Text string `json:"text"`
}

type thread struct {
	Thread
	// Marks has one for each of the thread's origins.
	Marks []mark `json:"marks,omitempty"`
}

// Empty reports whether no surface has a thread.
func (s *Service) Empty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.reviews {
		if len(r.threads) > 0 {
			return false
		}
	}
	return true
}

// get returns a surface's review, which may be blank.
func (s *Service) get(surfaceID string) *review {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current(surfaceID)
}

func (s *Service) current(surfaceID string) *review {
	if r := s.reviews[surfaceID]; r != nil {
		return r
	}
	return &review{header: header{Review: Review{Surface: surfaceID}}, texts: map[string]anchor.Text{}}
}

// successor returns a copy of a review that may be changed, with its surface's title.
func (s *Service) successor(old *review) (*review, error) {
	next := &review{old.header, slices.Clone(old.threads), slices.Clone(old.rounds), maps.Clone(old.texts)}
	if f, _, err := s.Session.Read(old.Surface); err == nil {
		next.Title = f.Title
	} else if old.Seq == 0 {
		return nil, err
	}
	if next.Seq == 0 {
		next.Seq = s.Session.Place(0)
	}
	return next, nil
}

// change commits what do makes of a surface's review, unless it fails.
func (s *Service) change(surfaceID string, do func(*review) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.current(surfaceID)
	next, err := s.successor(old)
	if err != nil {
		return err
	}
	if err := do(next); err != nil {
		return err
	}
	if err := s.Store.Commit(next.recordsSince(old)...); err != nil {
		return err
	}
	s.apply(old, next)
	return nil
}

// find returns the indexes of the comment with an id, and of its thread.
func (r *review) find(id string) (thread, comment int, err error) {
	for i, t := range r.threads {
		if j := slices.IndexFunc(t.Comments, func(c Comment) bool { return c.ID == id }); j >= 0 && id != "" {
			return i, j, nil
		}
	}
	return 0, 0, fault.New(CodeCommentNotFound, "This comment has been deleted.")
}

// edit puts a copy in place of a thread, and returns it to be changed.
func (r *review) edit(i int) *thread {
	t := *r.threads[i]
	t.Comments = slices.Clone(t.Comments)
	r.threads[i] = &t
	return &t
}

// keep takes in a part's text, unless the review has it.
func (r *review) keep(p document.Part) {
	if _, known := r.texts[p.Digest]; !known && !p.Opaque {
		r.texts[p.Digest] = p.Text
	}
}

// filled returns a stored part with its text.
func (r *review) filled(p document.Part) document.Part {
	if !p.Opaque {
		p.Text = r.texts[p.Digest]
	}
	return p
}
