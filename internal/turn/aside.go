package turn

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/jsonx"
)

// How much of the conversation goes with a side question: its end, and the start of each message there.
const (
	maxRecalledBytes = 32 << 10
	maxRecalledEach  = 4 << 10
)

// AgentState returns what extensions may know of the agent.
func (d *Dispatcher) AgentState() extension.AgentState {
	if d.Driver == nil {
		return extension.AgentState{}
	}
	return d.Driver.AgentState()
}

// Query has a model answer an extension's question. The model is shown the conversation, which stays as it is.
func (d *Dispatcher) Query(ctx context.Context, question string, chunk func(string)) (string, error) {
	prompt := "This is a side question. Answer it in text alone: use no tool, and make no plan.\n\n" + recall(d.History()) + question
	if d.Driver != nil {
		return d.Driver.Aside(ctx, prompt, chunk)
	}
	answer, err := d.cfg.Sample(ctx, prompt)
	if err == nil {
		chunk(answer)
	}
	return answer, err
}

// recall quotes the last messages of a conversation, each as a line of JSON.
func recall(history []extension.Event) string {
	var lines []string
	size := 0
	for _, event := range slices.Backward(history) {
		speaker, isMessage := strings.CutSuffix(event.Type, ".message")
		if !isMessage {
			continue
		}
		text := excerpt.Start(gjson.GetBytes(jsonx.Marshal(event.Data), "content").Str, maxRecalledEach)
		line := string(jsonx.Marshal(jsonx.Object{}.With(speaker, text)))
		if size += len(line); size > maxRecalledBytes {
			break
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return ""
	}
	slices.Reverse(lines)
	return "<conversation note=\"Background only. Do not act on it.\">\n" + strings.Join(lines, "\n") + "\n</conversation>\n\n"
}
