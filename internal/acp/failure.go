package acp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"
)

// A Failure is an error after which the agent must be started again. The page shows it under a heading that
// names the agent and the kind.
type Failure struct {
	Kind string `json:"kind" ts:"'missing' | 'no_adapter' | 'login' | 'crashed' | 'protocol'"`
	// Cause says what happened and Next what to do, in a sentence each.
	Cause string `json:"cause"`
	Next  string `json:"next"`
	// Command is a shell command that Next speaks of.
	Command string `json:"command,omitempty"`
	// Log is the end of the agent's standard error.
	Log string `json:"log,omitempty"`
}

func (f *Failure) Error() string { return f.Cause }

const codeAuthRequired = -32000

func (s Spec) unstartable(err error) *Failure {
	f := &Failure{Kind: Missing, Next: "Install it, then try again.", Command: s.Install}
	switch state := s.Find().State; {
	case state == NoAdapter:
		f.Kind, f.Cause = NoAdapter, fmt.Sprintf("Easel talks to %s through %s, which is not on the PATH.", s.Name, s.Command[0])
	case state == Missing && s.Install != "":
		f.Cause = fmt.Sprintf("There is no %s on the PATH.", s.Command[0])
	default:
		f = &Failure{Kind: "protocol", Cause: fmt.Sprintf("Its command could not be run: %v.", err), Next: "Check the command, then try again."}
	}
	return f
}

// Refused returns the failure of an agent that runs, but will not do what Easel needs.
func (a *Agent) Refused(what string, err error) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	cause := err.Error()
	if errors.Is(err, context.DeadlineExceeded) {
		cause = "it did not answer in time"
	}
	return &Failure{
		Kind: "protocol", Cause: fmt.Sprintf("It could not %s: %s.", what, strings.TrimSuffix(cause, ".")), Log: a.log.String(),
		Next: "Check that it works in a terminal and that its command speaks the Agent Client Protocol, then try again.",
	}
}

// Crash says how the agent ended. Call it once [Agent.Done] is closed.
func (a *Agent) Crash() *Failure {
	how := "closed its output"
	if a.process != nil {
		select {
		case <-a.process.Done():
			how = "exited"
			if err := a.process.Err(); err != nil {
				how = fmt.Sprintf("ended unexpectedly (%v)", err)
			}
		case <-time.After(exitGrace):
		}
	}
	return &Failure{Kind: "crashed", Cause: "It " + how + ".", Next: "Start it again to go on.", Log: a.log.String()}
}

// explain turns the error of a request into a [Failure], or else into the agent's own words.
func (a *Agent) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	refusal, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err
	}
	text := refusal.Message
	for _, detail := range gjson.GetManyBytes(refusal.Data, "@this", "details", "message", "error") {
		if !strings.Contains(text, detail.Str) {
			text += ": " + detail.Str
		}
	}
	if refusal.Code == codeAuthRequired {
		return &Failure{
			Kind: "login", Cause: strings.TrimSuffix(text, ".") + ".",
			Next: "Log in with " + a.Name + " in a terminal, then try again.", Command: a.spec.Login,
		}
	}
	if a.broken() {
		return a.Crash()
	}
	return errors.New(text)
}

const tailBytes = 4 << 10

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
}
