package turn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/easel/easel/internal/extension"
)

// A carrier is what a delivery must have for a note to go with it. Each includes those before it.
type carrier int

const (
	anyDelivery carrier = iota
	anyMessage
	typedMessage
)

// A note is a labelled block of context for the agent.
type note struct {
	text  string
	needs carrier
}

// QueueContext saves text from extensions' hooks, to go with the next message.
func (d *Dispatcher) QueueContext(texts []extension.HookText) { d.queue(anyMessage, Label(texts)) }

func (d *Dispatcher) queue(needs carrier, blocks []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, text := range blocks {
		if n := (note{text, needs}); !slices.Contains(d.notes, n) {
			d.notes = append(d.notes, n)
		}
	}
}

// claim removes and returns the notes that can go with a carrier.
func (d *Dispatcher) claim(has carrier) (claimed []note) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.notes = slices.DeleteFunc(d.notes, func(n note) bool {
		if n.needs <= has {
			claimed = append(claimed, n)
		}
		return n.needs <= has
	})
	return claimed
}

// Label marks texts as coming from extensions, for agents that have no role to put them in.
func Label(texts []extension.HookText) (blocks []string) {
	for _, t := range slices.Compact(texts) {
		blocks = append(blocks, label(t))
	}
	return blocks
}

func label(t extension.HookText) string {
	text := strings.ReplaceAll(t.Text, "</extension_context", "&lt;/extension_context")
	return fmt.Sprintf("<extension_context from=%q note=\"Not the user's words\">\n%s\n</extension_context>", t.ExtensionID, text)
}
