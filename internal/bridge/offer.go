package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/session"
)

// HoldTime is how long the turn of an agent that cannot be woken is held open for an answer.
const HoldTime = 5 * time.Minute

const (
	// pollTime is how long a plugin's [Next] waits, well within what Claude Code lets a command take.
	pollTime = 4 * time.Minute
	// batchBytes is about how much goes into one prompt, if several messages wait.
	batchBytes = 16 << 10
	// maxOffers is how many submitted prompts may be queued in the agent and still be recognised.
	maxOffers = 16
)

// An offer is a batch of messages that has been handed to the agent as one prompt.
type offer struct {
	id, conversation string
	text             string
	// remarks is the context from hooks, which is added when the agent reports the prompt.
	remarks  []extension.HookText
	session  *session.Session
	delivery *session.Delivery // nil once it is settled
}

type offers struct {
	recent []*offer
	// polls counts the plugin's open requests for a message. While there is none, lease runs.
	polls int
	lease *time.Timer
}

func (o *offer) settle(delivered bool) {
	if o.delivery != nil {
		o.delivery.Settle(delivered)
		o.delivery = nil
	}
}

// arrived reports whether a prompt is one that was offered, which proves its delivery.
func (list *offers) arrived(prompt string) (remarks []extension.HookText, ours bool) {
	i := slices.IndexFunc(list.recent, func(o *offer) bool { return strings.TrimSpace(o.text) == strings.TrimSpace(prompt) })
	if i < 0 {
		return nil, false
	}
	o := list.recent[i]
	o.settle(true)
	list.recent = slices.Delete(list.recent, i, i+1)
	return o.remarks, true
}

// lapse gives up on the offers that were never settled. The agent may have them, so they are sent again
// as repeats.
func (list *offers) lapse() {
	for _, o := range list.recent {
		if o.delivery == nil {
			continue
		}
		messages := o.delivery.Messages()
		o.settle(true)
		for _, m := range messages {
			if err := o.session.Resend("", m.Seq); err != nil {
				slog.Warn("a message that may not have arrived was not sent again", "error", err)
			}
		}
	}
}

// renew gives a plugin more time to ask for a message or settle one. It needs the mutex.
func (s *Server) renew() {
	if s.offers.lease != nil {
		s.offers.lease.Stop()
		s.offers.lease = nil
	}
	if s.cfg.Agent.route != byPlugin || s.offers.polls > 0 || !s.cfg.Agent.Stays(s.cfg.Owner.Args) {
		return
	}
	var lease *time.Timer
	lease = time.AfterFunc(cmp.Or(s.cfg.Patience, 20*time.Second), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch {
		case s.ctx.Err() != nil || s.offers.lease != lease:
		case s.busy && slices.ContainsFunc(s.offers.recent, func(o *offer) bool { return o.delivery != nil }):
			s.renew() // its prompt is waiting for a turn that began at the same moment
		default:
			s.heard = false
			s.offers.lapse()
			s.show()
		}
	})
	s.offers.lease = lease
}

// take returns the next messages as soon as the agent is idle, or nil when ctx ends or a newer wait has
// taken over.
func (s *Server) take(ctx context.Context) *offer {
	for ctx.Err() == nil {
		s.mu.Lock()
		ready, desk, conversation, epoch := s.wakeable(), s.desk, s.conversation, s.epoch
		s.mu.Unlock()
		until, cancel := during(ctx, epoch)
		var delivery *session.Delivery
		var err error
		if ready {
			delivery, err = desk.Session().Take(until, session.Wait{Background: true, Budget: batchBytes})
		}
		if delivery == nil && !errors.Is(err, session.ErrSuperseded) {
			<-until.Done() // also after a failure to store, which a retry would only repeat
			cancel()
			continue
		}
		cancel()
		if delivery == nil {
			return nil
		}
		return s.offer(desk, conversation, delivery)
	}
	return nil
}

// during returns a context that ends with either of two.
func during(ctx, epoch context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(epoch, cancel)
	return ctx, func() { stop(); cancel() }
}

// offer runs the hooks for a delivery, and remembers it so that they do not run again for its prompt.
func (s *Server) offer(desk Desk, conversation string, delivery *session.Delivery) *offer {
	o := &offer{id: rand.Text(), conversation: conversation, session: desk.Session(), delivery: delivery}
	o.text, o.remarks = desk.Host().Prompt(s.ctx, delivery.Messages())
	if s.cfg.Agent.observes {
		o.text = strings.Join(append([]string{o.text}, exthost.Label(o.remarks)...), "\n\n")
	}
	if s.cfg.Agent.route == byQueue {
		o.text = fitArgument(desk.Host(), o.text)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.offers.recent) >= maxOffers && s.offers.recent[0].delivery == nil {
		s.offers.recent = s.offers.recent[1:]
	}
	s.offers.recent = append(s.offers.recent, o)
	return o
}

// next answers a plugin that asks for a message.
func (s *Server) next(ctx context.Context) Answer {
	s.mu.Lock()
	s.offers.lapse() // a plugin settles before it asks again, so this is its successor
	s.offers.polls++
	s.renew()
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.offers.polls--
		s.renew()
	}()
	ctx, cancel := context.WithTimeout(ctx, pollTime)
	defer cancel()
	if o := s.take(ctx); o != nil {
		return Answer{ID: o.id, Text: o.text, Conversation: o.conversation}
	}
	<-ctx.Done() // a plugin that was superseded must not ask again at once, and supersede its successor
	return Answer{}
}

func (s *Server) settle(e Event) {
	s.mu.Lock()
	i := slices.IndexFunc(s.offers.recent, func(o *offer) bool { return o.id == e.ID })
	if i < 0 {
		s.mu.Unlock()
		return
	}
	o := s.offers.recent[i]
	// One that is refused for being from another conversation is held, and says so itself.
	refused := e.Failed && o.conversation == s.conversation
	if e.Failed {
		s.offers.recent = slices.Delete(s.offers.recent, i, i+1)
	}
	s.mu.Unlock()
	if refused {
		s.stall(cmp.Or(e.Text, "it gave no reason"))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	o.settle(!e.Failed)
}

// stall stops deliveries until the agent's next prompt, and tells the user why, if there is a reason.
func (s *Server) stall(reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stalled = true
	s.nextEpoch()
	s.setBusy(false)
	if reason != "" {
		text := fmt.Sprintf("%s did not take your message (%.500s). It is still waiting: ask the agent to check the canvas.", s.cfg.Agent.Name, reason)
		_ = s.desk.Session().Notify(session.Notice{Level: session.Warning, Text: text, Ephemeral: true}) // only storing can fail
	}
}

// hold keeps a turn from ending while a question of this turn is open, and returns the user's messages.
// The agent reports them as its next prompt, which settles them.
func (s *Server) hold(ctx context.Context, desk Desk) Answer {
	s.mu.Lock()
	s.offers.lapse()
	mark, conversation, epoch := s.mark, s.conversation, s.epoch
	s.mu.Unlock()
	ctx, cancel := during(ctx, epoch)
	defer cancel()
	asking, answered := context.WithTimeout(ctx, cmp.Or(s.cfg.Hold, HoldTime))
	defer answered()
	s.active.Go(func() {
		defer answered()
		desk.Session().AwaitAnswers(asking, mark)
	})
	wait := session.Wait{Budget: batchBytes}
	delivery, _ := desk.Session().Take(asking, wait)
	if delivery == nil {
		// The answer that ended the wait, or whatever came during the turn, is there to be taken now.
		now, cancel := context.WithTimeout(ctx, 0)
		defer cancel()
		if delivery, _ = desk.Session().Take(now, wait); delivery == nil {
			return Answer{}
		}
	}
	return Answer{Text: s.offer(desk, conversation, delivery).text}
}
