package faults

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/easeltest"
)

// A terminal is an agent with a bridge. This process is its owner.
type terminal struct {
	*rig
	client bridge.Client
}

func startTerminal(r *rig, id string) terminal {
	agent, err := agents.Lookup(id)
	easeltest.Check(r, err)
	r.Process = easeltest.Spawn(r, r.command("mcp", "--bridge", id))
	dir, err := filepath.EvalSymlinks(r.dir)
	easeltest.Check(r, err)
	a := terminal{r, bridge.Client{Agent: agent, Owner: bridge.Owner{PID: os.Getpid()}, Home: filepath.Join(r.dir, "state"), Dir: dir}}
	a.report(r.Context(), bridge.Event{Type: bridge.TurnStart})
	return a
}

func (a terminal) report(ctx context.Context, e bridge.Event) bridge.Answer {
	e.Conversation = "c"
	return a.client.Send(ctx, e)
}

// prompted reports that a text has begun a turn, and returns it with its context.
func (a terminal) prompted(ctx context.Context, text string) string {
	return text + "\n\n" + a.report(ctx, bridge.Event{Type: bridge.Prompt, Text: text}).Context
}

// A pluginEnd asks for each message, as the plugins of Claude Code, OpenCode and Copilot CLI do.
type pluginEnd struct{ terminal }

func (p pluginEnd) next(ctx context.Context) bridge.Answer {
	p.report(ctx, bridge.Event{Type: bridge.TurnEnd})
	return p.report(ctx, bridge.Event{Type: bridge.Next})
}

func (p pluginEnd) receive(ctx context.Context) (string, error) {
	message := p.next(ctx)
	if message.ID == "" {
		return "", io.EOF
	}
	p.report(ctx, bridge.Event{Type: bridge.Report, ID: message.ID})
	return p.prompted(ctx, message.Text), nil
}

func (p pluginEnd) refuse(send func()) string {
	send()
	p.report(p.Context(), bridge.Event{Type: bridge.Report, ID: p.next(p.Context()).ID, Failed: true})
	return p.report(p.Context(), bridge.Event{Type: bridge.Prompt, Text: "Go on"}).Context
}

func (p pluginEnd) vanish(send func()) {
	send()
	p.next(p.Context())
}

// A queueEnd is Codex, whose `queue` command Easel runs.
type queueEnd struct{ terminal }

func (q queueEnd) next(ctx context.Context) (net.Conn, string, error) {
	q.report(ctx, bridge.Event{Type: bridge.TurnEnd})
	conn, _, args, err := q.nextRelay(ctx)
	if err != nil {
		return nil, "", err
	}
	return conn, strings.TrimPrefix(args[2], "--message="), nil
}

func (q queueEnd) receive(ctx context.Context) (string, error) {
	conn, text, err := q.next(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	return q.prompted(ctx, text), nil
}

func (q queueEnd) refuse(send func()) string {
	send()
	page := q.open()
	conn, _, err := q.next(q.Context())
	easeltest.Check(q, err)
	_, err = io.WriteString(conn, "fail")
	easeltest.Check(q, errors.Join(err, conn.Close()))
	page.Await("entry.state", "waiting")
	return q.report(q.Context(), bridge.Event{Type: bridge.Prompt, Text: "Go on"}).Context
}

func (q queueEnd) vanish(send func()) {
	send()
	conn, _, err := q.next(q.Context())
	easeltest.Check(q, err)
	defer conn.Close()
	q.restart()
}

// A holdEnd is Gemini CLI, which gets messages from its end-of-turn hook.
type holdEnd struct{ terminal }

func (h holdEnd) next(ctx context.Context) (text string, err error) {
	for text == "" {
		answer := h.report(ctx, bridge.Event{Type: bridge.TurnEnd})
		if text = answer.Text; !answer.Present {
			return "", io.EOF
		}
	}
	return text, nil
}

func (h holdEnd) receive(ctx context.Context) (string, error) {
	text, err := h.next(ctx)
	if err != nil {
		return "", err
	}
	return h.prompted(ctx, text), nil
}

// Its hook cannot refuse a message. The nearest thing is a turn that is interrupted, and so takes none.
func (h holdEnd) refuse(send func()) string {
	send()
	return h.report(h.Context(), bridge.Event{Type: bridge.TurnEnd, Failed: true}).Text
}

func (h holdEnd) vanish(send func()) {
	send()
	_, err := h.next(h.Context())
	easeltest.Check(h, err)
}
