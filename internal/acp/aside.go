package acp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/dialog"
	"github.com/easel/easel/internal/proc"
)

const (
	maxAsideBytes = 4 << 20
	// asideCleanup is how long an agent gets to stop and forget a side conversation.
	asideCleanup = 5 * time.Second
)

// An Aside is a prompt for a side conversation.
type Aside struct {
	Prompt string
	// Model is used if the agent offers it.
	Model string
	// Opened is told the conversation's id, which the agent may go on listing.
	Opened func(id string)
	// Chunk is given each piece of the answer.
	Chunk func(string)
}

// Aside returns the answer from a conversation of its own, which is given no MCP servers, is in the agent's most
// restricted mode, and is refused every permission. An agent that Easel knows also loses its own tools and servers,
// for which most must be launched again.
func (a *Agent) Aside(ctx context.Context, aside Aside) (string, error) {
	if a.spec.Bare.Prepare == nil {
		return a.converseAside(ctx, aside)
	}
	scratch, err := os.MkdirTemp("", "easel-aside-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	args, env, err := a.spec.Bare.Prepare(agents.Site{
		Dir: a.cfg.Dir, Scratch: scratch, Getenv: os.Getenv, Output: func(args ...string) ([]byte, error) { return a.output(ctx, args) },
	})
	if err != nil {
		return "", err
	}
	spec, cfg := a.spec, a.cfg
	spec.Command, cfg.env, cfg.Listener = slices.Concat(spec.Command, args), env, &asideListener{}
	bare, err := Launch(spec, cfg)
	if err != nil {
		return "", err
	}
	defer bare.Stop()
	if err := bare.Initialize(ctx); err != nil {
		return "", err
	}
	return bare.converseAside(ctx, aside)
}

// output runs the agent's command with more arguments, and returns what it printed.
func (a *Agent) output(ctx context.Context, args []string) ([]byte, error) {
	var (
		out bytes.Buffer
		log tail
	)
	cmd := a.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &log
	process, err := proc.Start(cmd)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { process.Stop(exitGrace) })()
	<-process.Done()
	if err := process.Err(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, log.String())
	}
	return out.Bytes(), nil
}

func (a *Agent) converseAside(ctx context.Context, aside Aside) (string, error) {
	params := object{"cwd": a.cfg.Dir, "mcpServers": []object{}}
	if meta := a.spec.Bare.Meta; meta != "" {
		params["_meta"] = json.RawMessage(meta)
	}
	opened, err := request[json.RawMessage](ctx, a, sdk.AgentMethodSessionNew, params)
	if err != nil {
		return "", err
	}
	id := gjson.GetBytes(opened, "sessionId").Str
	if id == "" {
		return "", errors.New("its answer has no sessionId")
	}
	aside.Opened(id)
	a.asides.Store(id, &asideListener{})
	defer a.asides.Delete(id)
	defer a.forget(ctx, id)
	if err := a.restrict(ctx, id, readSettings(gjson.ParseBytes(opened)), aside.Model); err != nil {
		return "", err
	}
	// Only from here on are its words the answer. Gemini CLI announces a new mode as if it were one.
	l := &asideListener{chunk: aside.Chunk, remarks: a.spec.Bare.Remarks}
	a.asides.Store(id, l)
	outcome, err := a.Prompt(ctx, id, Prompt{Text: aside.Prompt}, func() {})
	if err != nil {
		return "", err
	}
	return l.answer(outcome)
}

// restrictedModes are the names that agents have for a mode that changes nothing unasked, the strictest first.
var restrictedModes = []string{"read-only", "readonly", "plan", "ask", "default"}

// restrict readies a side conversation. It fails if the agent has modes, and none is known to be safe.
func (a *Agent) restrict(ctx context.Context, id string, settings []Setting, model string) error {
	for _, s := range settings {
		value := s.Current
		switch {
		case s.Category == Model && s.Offers(model):
			value = model
		case s.Category == Mode:
			if value = strictest(s.Choices); value == "" {
				return fmt.Errorf("none of its choices for %q is known to be restricted", s.Name)
			}
		}
		if value != s.Current {
			if _, err := a.Set(ctx, id, s, value); err != nil {
				return fmt.Errorf("it did not set %q to %q: %w", s.Name, value, err)
			}
		}
	}
	return nil
}

func strictest(modes []Value) string {
	for _, name := range restrictedModes {
		if i := slices.IndexFunc(modes, func(v Value) bool { return ModeName(v.Value) == name }); i >= 0 {
			return modes[i].Value
		}
	}
	return ""
}

// ModeName returns the plain name of a mode, whose id may be a URL that ends in it.
func ModeName(id string) string { return strings.ToLower(id[strings.LastIndex(id, "#")+1:]) }

// forget ends a side conversation as far as the agent can, also once ctx has ended. A refusal costs only memory.
func (a *Agent) forget(ctx context.Context, id string) {
	stopped := ctx.Err() != nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), asideCleanup)
	defer cancel()
	if stopped {
		a.Cancel(ctx, id)
	}
	if a.can.SessionCapabilities.Close != nil {
		_, _ = request[json.RawMessage](ctx, a, sdk.AgentMethodSessionClose, object{"sessionId": id})
	}
	if a.can.SessionCapabilities.Delete != nil {
		_, _ = request[json.RawMessage](ctx, a, sdk.AgentMethodSessionDelete, object{"sessionId": id})
	}
}

// listener returns who hears of a conversation.
func (a *Agent) listener(conversation string) Listener {
	if l, ok := a.asides.Load(conversation); ok {
		return l.(Listener)
	}
	return a.cfg.Listener
}

// An asideListener keeps the reply and refuses all else. Without chunk, it keeps nothing.
type asideListener struct {
	chunk   func(string)
	remarks []string

	mu   sync.Mutex
	text strings.Builder
}

func (l *asideListener) Update(u Update) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c, ok := u.News.(Chunk)
	if !ok || c.Speaker != Replying || l.chunk == nil || l.text.Len() > maxAsideBytes {
		return
	}
	if l.text.Len() == 0 && slices.ContainsFunc(l.remarks, func(start string) bool { return strings.HasPrefix(c.Text, start) }) {
		return
	}
	l.text.WriteString(c.Text)
	l.chunk(c.Text)
}

// Permit refuses for this once, since a lasting refusal could be saved in the user's settings.
func (*asideListener) Permit(_ context.Context, q Question) string {
	if i := slices.IndexFunc(q.Options, func(o Option) bool { return o.Kind == RejectOnce }); i >= 0 {
		return q.Options[i].ID
	}
	return ""
}

func (*asideListener) Elicit(context.Context, Elicitation) (dialog.Result, error) {
	return dialog.Result{Action: dialog.Decline}, nil
}

// answer returns the reply, unless it is not whole.
func (l *asideListener) answer(o Outcome) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case o.StopReason != "end_turn":
		return "", fmt.Errorf("it stopped before the end of its answer (%s)", cmp.Or(o.StopReason, "for no stated reason"))
	case l.text.Len() > maxAsideBytes:
		return "", fmt.Errorf("its answer is over the limit of %d MiB", maxAsideBytes>>20)
	}
	return l.text.String(), nil
}
