// Package dialog puts an agent's or an extension's own question to the user, as a form in the timeline.
//
// A dialog ends once: with the user's answer, which is stored before the asker gets it, or because the asker no
// longer waits. Its answer goes to the call that asked and nowhere else, and is never a message for the agent.
package dialog

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// Kind is the kind of the timeline's entries that hold a [Dialog]. One is live for as long as its asker waits.
const Kind = "dialog"

// CodeClosed is the code of the error for an answer to a dialog that has ended.
const CodeClosed = "dialog_closed"

const (
	// maxOpen bounds the dialogs of one asker, so that one in a loop cannot bury the timeline.
	maxOpen         = 16
	maxMessageBytes = 64 << 10
)

// An Action is how the user ended a dialog.
type Action string

// The actions.
const (
	Accept  Action = "accept"
	Decline Action = "decline"
	// Cancel is also what the asker gets if the dialog ended with no word from the user.
	Cancel Action = "cancel"
)

// An Asker is an agent or an extension.
type Asker struct {
	Name string `json:"name"`
	// Extension is its id, unless it is the agent.
	Extension string `json:"extension,omitempty"`
}

// A Question is what an asker wants to know. With no fields, it asks for a yes or a no.
type Question struct {
	Message string
	Fields  []Field
	// Accept labels the button that accepts, if the usual words will not do.
	Accept string
}

// A Result answers a [Question]. Its JSON is what ACP and Copilot's SDK both expect.
type Result struct {
	Action  Action       `json:"action"`
	Content jsonx.Object `json:"content,omitzero"`
}

// A Dialog is a question as the page shows it.
type Dialog struct {
	Asker   Asker        `json:"asker"`
	Message string       `json:"message"`
	Form    surface.Tree `json:"form"`
	// Action is absent until the user has ended it, and Answers unless they accepted.
	Action  Action           `json:"action,omitempty"`
	Answers []surface.Detail `json:"answers,omitempty"`
}

// A Service holds the open dialogs of one session. It is safe for concurrent use.
type Service struct {
	session *session.Session
	reveal  func() error

	mu     sync.Mutex
	open   map[int64]*pending // by seq
	closed bool
}

type pending struct {
	Dialog
	form form
	// waiting ends when the asker no longer waits, and result takes the one result.
	waiting context.Context
	result  chan Result
}

// New returns a service that calls reveal to bring the page before the user. The caller must call [Service.Close].
func New(s *session.Session, reveal func() error) *Service {
	return &Service{session: s, reveal: reveal, open: map[int64]*pending{}}
}

// Ask shows a question and waits for the user, who has no deadline. If ctx ends first, the result is [Cancel].
func (s *Service) Ask(ctx context.Context, asker Asker, q Question) (Result, error) {
	if len(q.Message) > maxMessageBytes {
		return Result{}, fault.New(fault.LimitExceeded, "A dialog's message may have at most %d KiB.", maxMessageBytes>>10)
	}
	f, err := newForm(q.Fields, q.Accept)
	if err != nil {
		return Result{}, err
	}
	if err := s.reveal(); err != nil {
		return Result{}, err
	}
	p := &pending{Dialog: Dialog{Asker: asker, Message: q.Message, Form: f.Tree}, form: f, waiting: ctx, result: make(chan Result, 1)}
	seq, err := s.pose(p)
	if err != nil {
		return Result{}, err
	}
	select {
	case result := <-p.result:
		return result, nil
	case <-ctx.Done():
		s.mu.Lock()
		defer s.mu.Unlock()
		s.abandon(seq)
		return <-p.result, nil
	}
}

func (s *Service) pose(p *pending) (seq int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || p.waiting.Err() != nil {
		p.result <- Result{Action: Cancel}
		return 0, nil
	}
	open := 0
	for _, other := range s.open {
		if other.Asker == p.Asker {
			open++
		}
	}
	if open >= maxOpen {
		return 0, fault.New(fault.LimitExceeded, "%d dialogs are open already, which is the limit. Wait for their answers.", maxOpen)
	}
	// It is stored, so that not even a later process gives its seq to another question.
	if seq, err = s.session.Record(session.Entry{Kind: Kind, Live: true, Data: jsonx.Marshal(p.Dialog)}); err == nil {
		s.open[seq] = p
	}
	return seq, err
}

// Answer ends the dialog with this seq as the user says. The values are a form's, and count only for [Accept].
// If it fails with anything but [CodeClosed], the dialog stays open.
func (s *Service) Answer(seq int64, action Action, values map[string]json.RawMessage) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.open[seq]
	if p == nil || p.waiting.Err() != nil {
		return fault.New(CodeClosed, "This question is no longer open, so nothing was sent.")
	}
	ended, result := p.Dialog, Result{Action: action}
	switch ended.Action = action; action {
	case Accept:
		if result.Content, ended.Answers, err = p.form.read(values); err != nil {
			return err
		}
	case Decline, Cancel:
	default:
		return fault.New(fault.InvalidArgument, "The action must be accept, decline or cancel, not %q.", action)
	}
	if _, err := s.session.Record(session.Entry{Kind: Kind, Seq: seq, Data: jsonx.Marshal(ended)}); err != nil {
		return err
	}
	delete(s.open, seq)
	p.result <- result
	return nil
}

// abandon ends a dialog with no word from the user, unless it has ended. The caller holds s.mu.
func (s *Service) abandon(seq int64) {
	p := s.open[seq]
	if p == nil {
		return
	}
	e := session.Entry{Kind: Kind, Seq: seq, Interrupted: true, Data: jsonx.Marshal(p.Dialog)}
	if _, err := s.session.Record(e); err != nil {
		s.session.Show(e) // the stored one is live, which a later process also reads as interrupted
	}
	delete(s.open, seq)
	p.result <- Result{Action: Cancel}
}

// Close cancels every dialog, and any that is asked later.
func (s *Service) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for seq := range s.open {
		s.abandon(seq)
	}
}
