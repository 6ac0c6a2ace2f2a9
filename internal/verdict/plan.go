package verdict

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

const (
	// HookTime is how long a hook waits for a verdict.
	HookTime = 24 * time.Hour
	// arrivalTime is how long it waits for a first tab, and returnTime for one that may only be reloading.
	arrivalTime = time.Minute
	returnTime  = 5 * time.Second
)

const maxPlanBytes = 1 << 20

// A Plan is what an agent means to do, once it is approved.
type Plan struct {
	// Conversation is the agent's id for it.
	Conversation string
	// Text is markdown.
	Text string
}

// ReadPlan returns the text of a plan's file, which may lie in a hidden folder, but not in Easel's state folder.
func ReadPlan(path, home string) (string, error) {
	text, _, err := files.New(files.Places{File: path, State: []string{home}}).ReadText(path, maxPlanBytes)
	return text, err
}

// AskAboutPlan is [Service.Ask] for a plan, which only the owner's link can approve. The surface holds the text itself, so
// that no edit of a file changes what is approved.
func (s *Service) AskAboutPlan(ctx context.Context, p Plan) (*Question, error) {
	// Text that ends its line is never taken to have had its line breaks escaped.
	component := jsonx.Object{}.With("type", "text").With("id", "plan").With("content", strings.TrimSuffix(p.Text, "\n")+"\n")
	if hidesText([]byte(p.Text)) {
		component = component.With("variant", "code").With("language", "markdown")
	}
	subject := s.planSurface(p.Conversation)
	subject.Component = component
	draw, _, err := s.Prepare(ctx, subject)
	if err != nil {
		return nil, err
	}
	draw.Plan = true
	return s.Ask(draw)
}

// planSurface returns the conversation's first that has not been approved: until then, each plan revises the last.
func (s *Service) planSurface(conversation string) Subject {
	timeline := s.Turn.Session.Timeline()
	for n := 1; ; n++ {
		id := fmt.Sprintf("plan-%.3x-%d", sha256.Sum256([]byte(conversation)), n)
		approves := func(m session.Message) bool {
			return m.Approval && m.Source.Surface == id && (m.State == session.Delivered || m.Audience == session.Agent)
		}
		if !slices.ContainsFunc(timeline, approves) {
			return Subject{Surface: id, Title: strings.TrimSuffix(fmt.Sprint("Plan ", n), " 1")}
		}
	}
}

var foldedOrComment = lazy.Regexp(`(?i)<(!--|details)`)

// hidesText reports whether markdown would not show all its words: it has a comment, a folded part, or the definition
// of a link that nothing uses.
func hidesText(markdown []byte) (hides bool) {
	parsed := parser.NewContext()
	root := goldmark.DefaultParser().Parse(text.NewReader(markdown), parser.WithContext(parsed))
	unused := parsed.References()
	_ = ast.Walk(root, func(n ast.Node, _ bool) (ast.WalkStatus, error) { // the visitor returns no error
		var destination []byte
		switch n := n.(type) {
		case *ast.RawHTML:
			hides = hides || foldedOrComment().Match(n.Segments.Value(markdown))
		case *ast.HTMLBlock:
			hides = hides || foldedOrComment().Match(n.Lines().Value(markdown))
		case *ast.Link:
			destination = n.Destination
		case *ast.Image:
			destination = n.Destination
		}
		unused = slices.DeleteFunc(unused, func(r parser.Reference) bool {
			return destination != nil && bytes.Equal(r.Destination(), destination)
		})
		return ast.WalkContinue, nil
	})
	return hides || len(unused) > 0
}

var errNoTab = errors.New("no tab showed it")

// ForHook returns the verdict on a plan for an agent that has a dialog of its own to fall back on. So it gives up, and
// returns nil, when no tab is open or [HookTime] has passed.
func (s *Service) ForHook(ctx context.Context, p Plan) (given *Verdict) {
	ctx, cancel := context.WithTimeout(ctx, HookTime)
	defer cancel()
	ctx, giveUp := context.WithCancelCause(ctx)
	var watching safe.Group
	defer watching.Wait()
	defer giveUp(nil)

	q, err := s.AskAboutPlan(ctx, p)
	if err != nil {
		s.tell(session.Warning, "The plan could not be shown here, so answer in the terminal. "+fault.From(err).Message)
		return nil
	}
	watching.Go(func() {
		if s.AwaitAbsence(ctx) {
			giveUp(errNoTab)
		}
	})
	err = q.Await(ctx, func(v Verdict) session.Outcome {
		given = &v
		return turn.Delivered
	})
	switch {
	case err == nil:
	case errors.Is(context.Cause(ctx), errNoTab):
		s.tell(session.Info, "No tab was open, so the plan went back to the terminal. Your comments are kept.")
	case errors.Is(err, context.DeadlineExceeded):
		s.tell(session.Info, "The plan had no verdict in time, and went back to the terminal. Your comments are kept.")
	default:
		s.tell(session.Info, "The plan no longer waits for a verdict here. Your comments are kept.")
	}
	if err := q.Close(); err != nil {
		s.tell(session.Warning, fault.From(err).Message)
	}
	return given
}

// AwaitAbsence returns true when no tab has come or the last one has gone for good, and false if ctx ends first. A tab
// that has only turned to another session has not gone.
func (s *Service) AwaitAbsence(ctx context.Context) bool {
	for patience := arrivalTime; ; patience = returnTime {
		waiting, cancel := context.WithTimeout(ctx, patience)
		present := s.Turn.Session.AwaitPage(waiting)
		cancel()
		if present {
			s.Turn.Session.AwaitNoPage(ctx)
		}
		if ctx.Err() != nil || !present && !s.Listed() {
			return ctx.Err() == nil
		}
	}
}

func (s *Service) tell(level, text string) {
	s.Turn.Session.Notify(session.Notice{Level: level, Text: text})
}
