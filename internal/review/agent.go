package review

import (
	"cmp"
	"context"
	"slices"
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
			if err := r.answer(reply); err != nil {
				return err
			}
		}
		if first == nil {
			return nil
		}
		return first()
	})
}

func (r *review) answer(reply surface.Reply) error {
	i, j, err := r.find(reply.Comment)
	if err != nil || r.threads[i].Comments[j].isDraft() {
		var open []string
		for _, t := range r.threads {
			if t.isOpen() {
				open = append(open, t.ID)
			}
		}
		return fault.New(CodeCommentNotFound, "Surface %q has no comment %q. Its open threads: %s.",
			r.Surface, reply.Comment, cmp.Or(excerpt.Start(strings.Join(open, ", "), 300), "none"))
	}
	if len(reply.Text) > MaxTextBytes {
		return tooLong("A reply")
	}
	if t := r.edit(i); reply.Resolved != nil {
		t.Addressed = *reply.Resolved
	}
	if reply.Text == "" {
		return nil
	}
	return r.reply(reply.Comment, Comment{Body: Body{Text: reply.Text}, Agent: true, At: time.Now().UnixMilli()})
}

func (t *thread) isOpen() bool { return !t.Resolved && !t.Comments[0].isDraft() }

// Outline describes a surface's open threads to the agent, in about budget bytes. Drafts are only counted.
func (s *Service) Outline(ctx context.Context, surfaceID string, budget int) (out jsonx.Object) {
	const textBytes = 400
	r := s.get(surfaceID)
	if len(r.threads) == 0 {
		return nil
	}
	type turn struct {
		By string `json:"by"`
		Body
	}
	type outline struct {
		ID string `json:"id"`
		Location
		Addressed bool   `json:"addressed,omitempty"`
		Comments  []turn `json:"comments"`
	}
	open, listed := s.scene(ctx, View{Surface: surfaceID}).locate(r, (*thread).isOpen), []outline{}
	for _, t := range open {
		o := outline{ID: t.ID, Location: t.location(), Addressed: t.Addressed}
		o.Quote = excerpt.Start(o.Quote, textBytes)
		for _, c := range slices.DeleteFunc(slices.Clone(t.Comments), Comment.isDraft) {
			if c.Text = excerpt.Start(c.Text, textBytes); c.Suggestion != nil {
				c.Suggestion = new(excerpt.Start(*c.Suggestion, textBytes))
			}
			o.Comments = append(o.Comments, turn{map[bool]string{true: "agent", false: "user"}[c.Agent], c.Body})
		}
		if budget -= len(jsonx.Marshal(o)) + 1; budget < 0 {
			break
		}
		listed = append(listed, o)
	}
	out = out.With("threads", listed)
	if omitted := len(open) - len(listed); omitted > 0 {
		out = out.With("threads_omitted", omitted)
	}
	unsent := 0
	for _, t := range r.threads {
		unsent += len(slices.DeleteFunc(slices.Clone(t.Comments), func(c Comment) bool { return !c.isDraft() }))
	}
	if unsent > 0 {
		out = out.With("unsent_comments", unsent)
	}
	return out
}
