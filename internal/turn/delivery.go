package turn

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/session"
)

// PromptBudget is about how many bytes of messages go into one prompt, if several wait.
const PromptBudget = 16 << 10

// The outcomes that a front reports to [Delivery.Done].
const (
	// NotSent means that the agent cannot have seen it.
	NotSent = session.NotSent
	// Delivered means that the agent's process has it.
	Delivered = session.Received
	// Unknown means that the agent may have seen it. Its messages go again, marked as redelivered.
	Unknown = session.Unknown
	// PassedOn means that a verdict has had its effect, and that the agent has yet to read it.
	PassedOn = session.PassedOn
)

// A Delivery is text on its way to the agent: messages, context, or both. The front calls [Delivery.Prepare],
// writes it, and calls [Delivery.Done].
type Delivery struct {
	// Messages are oldest first.
	Messages []session.Message
	// Bare leaves the context for a later delivery. It is set for a slash command, which would take context
	// for its arguments, and a front sets it if it can pass none on.
	Bare bool

	// Text is the messages as the hooks left them. Context is in labelled blocks, and must not pass for the
	// user's words.
	Text    string
	Context []string

	from      *Dispatcher
	batch     *session.Batch // nil unless the messages are from the inbox
	hooked    []hooked
	notes     []note
	announced sync.Once
	done      sync.Once
}

// hooked is a message with what the onUserPromptSubmitted hooks made of it.
type hooked struct {
	session.Message
	prompt  string
	context []extension.HookText
	// complete is set unless the hooks were cut short.
	complete bool
}

// Next returns the next messages for a wait, as soon as there are any. If it fails, it has consumed nothing.
func (d *Dispatcher) Next(ctx context.Context, wait session.Wait) (*Delivery, error) {
	batch, err := d.Session.Take(ctx, wait)
	if err != nil {
		return nil, err
	}
	return &Delivery{from: d, batch: batch, Messages: batch.Messages, Bare: batch.Messages[0].Command}, nil
}

// ContextOnly returns a delivery with no message, for a tool's result that carries none.
func (d *Dispatcher) ContextOnly() *Delivery { return &Delivery{from: d} }

// Typed returns the delivery of a prompt that the user has typed in the agent's own terminal.
func (d *Dispatcher) Typed(text string) *Delivery {
	entry := session.Entry{Seq: d.Session.Place(0), Origin: session.OriginTyped, Summary: text}
	return &Delivery{from: d, Messages: []session.Message{{Entry: entry, Body: text, Text: text}}}
}

// Prepare runs the hooks, and fills in the text and the context. A shell's messages go as they are.
func (v *Delivery) Prepare(ctx context.Context) {
	d, has := v.from, anyDelivery
	var texts []string
	for _, m := range v.Messages {
		if m.Audience == session.Shell {
			texts, v.Bare = append(texts, m.Text), true
			continue
		}
		d.Greet(ctx, m.Text)
		h := d.hook(ctx, m)
		v.hooked, texts, has = append(v.hooked, h), append(texts, h.prompt), max(has, anyMessage)
		if m.Origin == session.OriginTyped {
			has = typedMessage
		}
	}
	if v.Text = strings.Join(texts, "\n\n"); v.Bare {
		return
	}
	d.queue(anyDelivery, d.news(ctx))
	v.carry(d.claim(func(n note) bool { return n.needs <= has }))
	v.Context = append(v.Context, Label(v.hookContext())...)
}

func (v *Delivery) carry(notes []note) {
	v.notes = notes
	for _, n := range notes {
		v.Context = append(v.Context, n.text)
	}
}

func (d *Dispatcher) hook(ctx context.Context, m session.Message) hooked {
	d.mu.Lock()
	unsent := d.unsent
	d.mu.Unlock()
	if i := slices.IndexFunc(unsent, func(h hooked) bool { return h.complete && h.Seq == m.Seq && h.Text == m.Text }); i >= 0 {
		return unsent[i]
	}
	h := hooked{Message: m, prompt: m.Text}
	if m.Origin != session.OriginHook {
		h.prompt, h.context = d.Host.Extensions.PromptSubmitted(ctx, m.Text)
	}
	h.complete = ctx.Err() == nil
	return h
}

func (v *Delivery) hookContext() (texts []extension.HookText) {
	for _, h := range v.hooked {
		texts = append(texts, h.context...)
	}
	return texts
}

// Written shows the messages as delivered before the outcome is known. It is for a front whose agent would
// die with this process, and so has them for certain only once it has answered.
func (v *Delivery) Written() {
	v.announce()
	if v.batch != nil {
		v.batch.Written()
	}
}

// Done reports the outcome. Only the first call counts.
func (v *Delivery) Done(outcome session.Outcome) {
	v.done.Do(func() {
		if d := v.from; outcome == Delivered {
			v.announce()
		} else {
			d.mu.Lock()
			d.putBack(v.notes)
			if len(v.hooked) > 0 {
				d.unsent = v.hooked
			}
			d.mu.Unlock()
		}
		if v.batch != nil {
			v.batch.Finish(outcome)
		}
	})
}

// announce tells the extensions and the brake that the agent has the messages.
func (v *Delivery) announce() {
	v.announced.Do(func() {
		d := v.from
		for _, h := range v.hooked {
			d.Working()
			d.countDelivered(h.Message)
			if h.Origin != session.OriginHook {
				d.Host.Extensions.Emit(userMessage(h.Message, h.prompt))
			}
		}
		if v.Bare {
			d.QueueContext(v.hookContext())
		}
	})
}

// userMessage returns the event for a message that reached the agent as the transformed text.
func userMessage(m session.Message, transformed string) extension.Event {
	return extension.Event{Type: "user.message", Data: object{
		"content": m.Body, "transformedContent": transformed, "messageId": strconv.FormatInt(m.Seq, 10), "source": m.Origin,
	}}
}
