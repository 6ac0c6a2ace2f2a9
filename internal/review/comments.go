package review

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
)

// Limits. Those that count are for one surface.
const (
	MaxTextBytes = 64 << 10
	maxImages    = 10
	maxSpots     = 100
	maxThreads   = 5000
	maxReplies   = 200
	maxViewed    = 10_000
	keptRequests = 100
)

// A Draft is a new comment.
type Draft struct {
	View
	Body
	// Spots are what it is about. A reply has the id of a comment instead.
	Spots   []Spot `json:"spots,omitempty"`
	ReplyTo string `json:"replyTo,omitempty"`
}

// Add stores a comment as a draft. It takes effect once for each request id.
func (s *Service) Add(ctx context.Context, request string, d Draft) error {
	if err := s.check(d.Body); err != nil {
		return err
	}
	if len(d.Spots) > maxSpots {
		return fault.New(fault.LimitExceeded, "A comment can be about %d components at most. Select less.", maxSpots)
	}
	sc := s.scene(ctx, d.View)
	return s.change(d.Surface, func(r *review) error {
		if request != "" && slices.Contains(r.Requests, request) {
			return nil
		}
		r.Requests = latest(slices.Concat(r.Requests, []string{request}), keptRequests)
		r.Comments++
		c := Comment{ID: "c" + strconv.Itoa(r.Comments), Body: d.Body, At: time.Now().UnixMilli(), Revision: sc.Revision, Request: request}
		if d.ReplyTo != "" {
			return r.reply(d.ReplyTo, c)
		}
		if len(r.threads) >= maxThreads {
			return fault.New(fault.LimitExceeded, "A surface holds %d threads at most.", maxThreads)
		}
		t := &thread{Thread: Thread{Surface: d.Surface, ID: c.ID, Comments: []Comment{c}}}
		for _, spot := range d.Spots {
			m, place, err := sc.mark(r, spot)
			if err != nil {
				return err
			}
			t.Marks, t.Origins = append(t.Marks, m), append(t.Origins, place)
		}
		t.Quote = quoteOf(t.Marks)
		r.threads = append(r.threads, t)
		return nil
	})
}

func latest[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// reply adds to the thread that has a comment. One from the user opens it again.
func (r *review) reply(to string, c Comment) error {
	i, _, err := r.find(to)
	if err != nil {
		return err
	}
	t := r.edit(i)
	if len(t.Comments) > maxReplies {
		return fault.New(fault.LimitExceeded, "A thread holds %d replies at most.", maxReplies)
	}
	t.Comments = append(t.Comments, c)
	t.Resolved = t.Resolved && c.Agent
	return nil
}

func (s *Service) check(b Body) error {
	switch {
	case strings.TrimSpace(b.Text) == "" && b.Suggestion == nil && len(b.Images) == 0:
		return fault.New(fault.InvalidArgument, "The comment is empty.")
	case len(b.Text) > MaxTextBytes || b.Suggestion != nil && len(*b.Suggestion) > MaxTextBytes:
		return tooLong("A comment")
	case len(b.Images) > maxImages:
		return fault.New(fault.LimitExceeded, "A comment holds %d pictures at most.", maxImages)
	case slices.ContainsFunc(b.Images, func(path string) bool { return !s.Uploads.Has(path) }):
		return fault.New(fault.InvalidArgument, "One of the pictures is no longer there. Paste it again.")
	}
	return nil
}

func tooLong(what string) error {
	return fault.New(fault.LimitExceeded, "%s holds %d KiB at most. Shorten it.", what, MaxTextBytes>>10)
}

// findDraft is [review.find] for a comment that must not have been sent.
func (r *review) findDraft(id string) (thread, comment int, err error) {
	i, j, err := r.find(id)
	if err == nil && !r.threads[i].Comments[j].isDraft() {
		err = fault.New(session.CodeMessageChanged, "This comment has been sent. Reply to it instead.")
	}
	return i, j, err
}

// Edit replaces what a draft says.
func (s *Service) Edit(surfaceID, id string, b Body) error {
	if err := s.check(b); err != nil {
		return err
	}
	return s.change(surfaceID, func(r *review) error {
		i, j, err := r.findDraft(id)
		if err == nil {
			r.edit(i).Comments[j].Body = b
		}
		return err
	})
}

// Delete removes a draft, and its thread if it began one. Deleting it again is harmless.
func (s *Service) Delete(surfaceID, id string) error {
	return s.change(surfaceID, func(r *review) error {
		i, j, err := r.findDraft(id)
		switch {
		case err != nil && fault.From(err).Code == CodeCommentNotFound:
		case err != nil:
			return err
		case len(r.threads[i].Comments) == 1:
			r.threads = slices.Delete(r.threads, i, i+1)
		case j == 0:
			return fault.New(session.CodeMessageChanged, "This comment has replies. Delete those first, or resolve the thread.")
		default:
			t := r.edit(i)
			t.Comments = slices.Delete(t.Comments, j, j+1)
		}
		return nil
	})
}

// Resolve closes a thread for the user, or opens it again.
func (s *Service) Resolve(surfaceID, id string, resolved bool) error {
	return s.change(surfaceID, func(r *review) error {
		i, _, err := r.find(id)
		if err == nil {
			r.edit(i).Resolved = resolved
		}
		return err
	})
}

// SetNote keeps the note that is to go with the next verdict.
func (s *Service) SetNote(surfaceID, note string) error {
	if len(note) > MaxTextBytes {
		return tooLong("A note")
	}
	return s.change(surfaceID, func(r *review) error {
		r.Note = note
		return nil
	})
}

// SetViewed marks a file of a diff as viewed, or takes that back.
func (s *Service) SetViewed(surfaceID string, file Viewed, viewed bool) error {
	if len(file.Path)+len(file.Digest) > maxQuoteBytes {
		return fault.New(fault.InvalidArgument, "No diff has a file with so long a path.")
	}
	return s.change(surfaceID, func(r *review) error {
		r.Viewed = slices.DeleteFunc(slices.Clone(r.Viewed), func(v Viewed) bool { return v == file })
		if viewed {
			r.Viewed = latest(append(r.Viewed, file), maxViewed)
		}
		return nil
	})
}
