package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

// HoldTime is how long the turn of an agent that cannot be woken is held open for an answer.
const HoldTime = 5 * time.Minute

const (
	// pollTime is how long a plugin's [Next] waits, well within what Claude Code lets a command take.
	pollTime = 4 * time.Minute
	// maxOffers is how many submitted prompts may be queued in the agent and still be recognised.
	maxOffers = 16
)

// An offer is a delivery that has been handed to the agent as one prompt. Its context is added when the agent
// reports that prompt.
type offer struct {
	*turn.Delivery
	id, conversation string
	// open is set until the outcome is known.
	open bool
}

type offers struct {
	recent []*offer
	// polls counts the plugin's open requests for a message. While there is none, lease runs.
	polls int
	lease *time.Timer
}

func (o *offer) close(outcome session.Outcome) {
	o.open = false
	o.Done(outcome)
}

// arrived returns the offer that a prompt is, which proves its delivery, or nil.
func (list *offers) arrived(prompt string) *offer {
	i := slices.IndexFunc(list.recent, func(o *offer) bool { return strings.TrimSpace(o.Text) == strings.TrimSpace(prompt) })
	if i < 0 {
		return nil
	}
	o := list.recent[i]
	o.close(turn.Delivered)
	list.recent = slices.Delete(list.recent, i, i+1)
	return o
}

// expire gives up on the offers that the agent never reported on. It may have them all the same.
func (list *offers) expire() {
	for _, o := range list.recent {
		o.close(turn.Unknown)
	}
}

// renew gives a plugin more time to ask for a message or report on one. It needs the mutex.
func (s *Server) renew() {
	if s.offers.lease != nil {
		s.offers.lease.Stop()
		s.offers.lease = nil
	}
	if s.cfg.Agent.Bridge.Route != agents.ByPlugin || s.offers.polls > 0 || !s.cfg.Agent.Bridge.Stays(s.cfg.Owner.Args) {
		return
	}
	var lease *time.Timer
	lease = safe.AfterFunc(cmp.Or(s.cfg.Patience, 20*time.Second), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch {
		case s.ctx.Err() != nil || s.offers.lease != lease:
		case s.busy && slices.ContainsFunc(s.offers.recent, func(o *offer) bool { return o.open }):
			s.renew() // its prompt is waiting for a turn that began at the same moment
		default:
			s.heard = false
			s.offers.expire()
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
		ready, d, conversation, epoch := s.wakeable(), s.turn, s.conversation, s.epoch
		s.mu.Unlock()
		until, cancel := during(ctx, epoch)
		var delivery *turn.Delivery
		var err error
		if ready {
			delivery, err = d.Next(until, session.Wait{Background: true, Budget: turn.PromptBudget})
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
		return s.offer(d, conversation, delivery)
	}
	return nil
}

// during returns a context that ends with either of two.
func during(ctx, epoch context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(epoch, cancel)
	return ctx, func() { stop(); cancel() }
}

// offer prepares a delivery, and remembers it so that the hooks do not run again for its prompt.
func (s *Server) offer(d *turn.Dispatcher, conversation string, delivery *turn.Delivery) *offer {
	o := &offer{Delivery: delivery, id: rand.Text(), conversation: conversation, open: true}
	o.Prepare(s.ctx)
	if s.cfg.Agent.Bridge.Observes {
		o.Text = strings.Join(append([]string{o.Text}, o.Context...), "\n\n")
	}
	if s.cfg.Agent.Bridge.Route == agents.ByQueue {
		o.Text = fitArgument(d.Host, o.Text)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.offers.recent) >= maxOffers && !s.offers.recent[0].open {
		s.offers.recent = s.offers.recent[1:]
	}
	s.offers.recent = append(s.offers.recent, o)
	return o
}

// next answers a plugin that asks for a message.
func (s *Server) next(ctx context.Context) Answer {
	s.mu.Lock()
	s.offers.expire() // a plugin reports before it asks again, so this is its successor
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
		return Answer{ID: o.id, Text: o.Text, Conversation: o.conversation}
	}
	<-ctx.Done() // a plugin that was superseded must not ask again at once, and supersede its successor
	return Answer{}
}

// report takes what the agent says became of an offer.
func (s *Server) report(e Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.offers.recent, func(o *offer) bool { return o.id == e.ID })
	if i < 0 {
		return
	}
	o := s.offers.recent[i]
	// One that is refused for being from another conversation is held, and says so itself.
	refused := e.Failed && o.conversation == s.conversation
	if e.Failed {
		s.offers.recent = slices.Delete(s.offers.recent, i, i+1)
	}
	if refused {
		s.stall(cmp.Or(e.Text, "it gave no reason"))
	}
	if e.Failed {
		o.close(turn.NotSent)
	} else {
		o.close(turn.Delivered)
	}
}

// stall stops deliveries until the agent's next prompt, and tells the user why, if there is a reason.
// It needs the mutex.
func (s *Server) stall(reason string) {
	s.stalled = true
	s.nextEpoch()
	s.setBusy(false)
	if reason != "" {
		text := fmt.Sprintf("%s did not take your message (%.500s). It is still waiting: ask the agent to check the canvas.",
			s.cfg.Agent.Name, reason)
		s.turn.Session.Notify(session.Notice{Level: session.Warning, Text: text, Ephemeral: true})
	}
}

// hold keeps a turn from ending while a question of this turn is open, and returns the user's messages.
// The agent reports them as its next prompt, which proves their delivery.
func (s *Server) hold(ctx context.Context, d *turn.Dispatcher) Answer {
	s.mu.Lock()
	s.offers.expire()
	s.offers.recent = nil // none can arrive any more, and one would pass for a later message with the same text
	mark, conversation, epoch := s.mark, s.conversation, s.epoch
	s.mu.Unlock()
	ctx, cancel := during(ctx, epoch)
	defer cancel()
	asking, answered := context.WithTimeout(ctx, cmp.Or(s.cfg.Hold, HoldTime))
	defer answered()
	s.active.Go(func() {
		defer answered()
		d.Session.AwaitAnswers(asking, mark)
	})
	wait := session.Wait{Budget: turn.PromptBudget}
	delivery, _ := d.Next(asking, wait)
	if delivery == nil {
		// The answer that ended the wait, or whatever came during the turn, is there to be taken now.
		now, cancel := context.WithTimeout(ctx, 0)
		defer cancel()
		if delivery, _ = d.Next(now, wait); delivery == nil {
			return Answer{}
		}
	}
	return Answer{Text: s.offer(d, conversation, delivery).Text}
}
