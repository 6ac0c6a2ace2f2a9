package check

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
)

// maxStray is how much stray output a finding quotes.
const maxStray = 80

// A witness stands in for the session. It accepts whatever the extension sends, and remembers how the
// process misbehaved.
type witness struct {
	canvas.Observer
	extensions *extension.Manager

	mu      sync.Mutex
	stray   []byte
	crashes []string
}

func (*witness) Log(extension.LogEntry) error         { return nil }
func (*witness) Report(extension.Trouble)             {}
func (*witness) Attach(string, json.RawMessage) error { return nil }
func (*witness) Abort() error                         { return nil }
func (*witness) History() []extension.Event           { return nil }
func (*witness) AgentState() extension.AgentState     { return extension.AgentState{} }

// Ask cancels at once, since no user is there.
func (*witness) Ask(context.Context, extension.Dialog) (any, error) {
	return map[string]string{"action": "cancel"}, nil
}

func (*witness) Query(context.Context, string, func(string)) (string, error) {
	return "", errors.New("a check has no model")
}

// Send ends the turn at once, or a sendAndWait would wait for an agent that is not there.
func (w *witness) Send(extension.Message) (string, error) {
	w.extensions.Emit(extension.Event{Type: "session.idle", Ephemeral: true})
	return uuid.NewString(), nil
}

// Changed notes a crash, which the runtime would otherwise hide by restarting the process.
func (w *witness) Changed(extension.Change) {
	list := w.extensions.List()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, info := range list {
		if info.Status == extension.Starting && info.Problem != "" && len(info.Asks.Env) == 0 {
			w.crashes = append(w.crashes, info.Problem)
		}
	}
}

// Write takes the process's stray output.
func (w *witness) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stray = append(w.stray, p[:min(len(p), maxStray-len(w.stray))]...)
	return len(p), nil
}

func (w *witness) testimony() (stray string, crashes []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(w.stray), slices.Clone(w.crashes)
}
