package review

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

// Reply adds an agent's replies, all or none. It calls first, if there is one, once they are known to be good, and adds none
// if that fails.
func (s *Service) Reply(surfaceID string, replies []surface.Reply, first func() error) error {
	return s.change(surfaceID, func(r *review) error {
		for _, reply := range replies {
			if err := s.answer(r, reply); err != nil {
				return err
			}
		}
		if first == nil {
			return nil
		}
		return first()
	})
}

func (s *Service) answer(r *review, reply surface.Reply) error {
	i, j, err := r.find(reply.Comment)
	if err != nil || s.withheld(r.threads[i].Comments[j]) {
		var open []string
		for _, t := range r.threads {
			if s.isOpen(t) {
				open = append(open, t.ID)
			}
		}
		return fault.New(CodeCommentNotFound, "Surface %q has no comment %q. Its open threads: %s.",
			r.Surface, reply.Comment, cmp.Or(excerpt.Start(strings.Join(open, ", "), 300), "none"))
	}
	if len(reply.Text) > MaxTextBytes {
		return tooLong("A reply")
	}
	if reply.Resolved != nil {
		r.edit(i).Addressed = *reply.Resolved
	}
	if reply.Text == "" {
		return nil
	}
	return r.reply(reply.Comment, Comment{Body: Body{Text: reply.Text}, Agent: true, At: time.Now().UnixMilli()})
}

// withheld reports whether the agent is not to know of a comment: it is a draft, or its batch is held.
func (s *Service) withheld(c Comment) bool {
	return c.isDraft() || c.Seq > 0 && s.Session.IsHeld(c.Seq)
}

// isOpen reports whether a thread has been sent to the agent, and not resolved.
func (s *Service) isOpen(t *thread) bool { return !t.Resolved && !s.withheld(t.Comments[0]) }

// An outline is a thread as read_ui lists it.
type outline struct {
	ID string `json:"id"`
	Location
	Addressed bool             `json:"addressed,omitempty"`
	Comments  []outlineComment `json:"comments"`
}

type outlineComment struct {
	By string `json:"by"`
	Body
}

// Outline describes a surface's open threads to the agent, in about budget bytes. Withheld comments are only counted.
func (s *Service) Outline(ctx context.Context, surfaceID string, budget int) (out jsonx.Object) {
	r := s.get(surfaceID)
	if len(r.threads) == 0 {
		return nil
	}
	open, listed := s.sceneWithoutPage(ctx, surfaceID).locate(r, s.isOpen), []outline{}
	for _, t := range open {
		o := s.outline(t)
		if size := len(jsonx.Marshal(o)) + 1; size <= budget {
			listed, budget = append(listed, o), budget-size
		}
	}
	out = out.With("threads", listed)
	if omitted := len(open) - len(listed); omitted > 0 {
		out = out.With("threads_omitted", omitted)
	}
	unsent := 0
	for _, t := range r.threads {
		for _, c := range t.Comments {
			if s.withheld(c) {
				unsent++
			}
		}
	}
	if unsent > 0 {
		out = out.With("unsent_comments", unsent)
	}
	return out
}

func (s *Service) outline(t located) outline {
	const textBytes = 400
	o := outline{ID: t.ID, Location: t.location(), Addressed: t.Addressed}
	o.Quote = excerpt.Start(o.Quote, textBytes)
	for _, c := range t.Comments {
		if s.withheld(c) {
			continue
		}
		short := outlineComment{By: "user", Body: c.Body}
		short.Text = excerpt.Start(c.Text, textBytes)
		if c.Suggestion != nil {
			short.Suggestion = new(excerpt.Start(*c.Suggestion, textBytes))
		}
		if c.Agent {
			short.By = "agent"
		}
		o.Comments = append(o.Comments, short)
	}
	return o
}
