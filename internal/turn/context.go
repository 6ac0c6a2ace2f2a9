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
	// view is that of the app whose context it is, or "".
	view string
}

// QueueContext saves text from extensions' hooks, to go with the next message.
func (d *Dispatcher) QueueContext(texts []extension.HookText) { d.queue(anyMessage, Label(texts)) }

func (d *Dispatcher) queue(needs carrier, blocks []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, text := range blocks {
		if n := (note{text: text, needs: needs}); !slices.Contains(d.notes, n) {
			d.notes = append(d.notes, n)
		}
	}
}

// SetAppContext replaces what the view of an app has for the agent, which goes with any delivery. It is labelled already.
func (d *Dispatcher) SetAppContext(view, text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.notes = slices.DeleteFunc(d.notes, func(n note) bool { return n.view == view })
	if text != "" {
		d.notes = append(d.notes, note{text: text, view: view})
	}
}

// AppContextOnly returns a delivery, prepared, of the apps' context alone. It is for the result of another server's tool.
func (d *Dispatcher) AppContextOnly() *Delivery {
	v := &Delivery{from: d}
	v.carry(d.claim(func(n note) bool { return n.view != "" }))
	return v
}

// putBack returns notes that were not sent, apart from an app's that has since been replaced. It needs the mutex.
func (d *Dispatcher) putBack(notes []note) {
	d.notes = append(slices.DeleteFunc(notes, func(old note) bool {
		return old.view != "" && slices.ContainsFunc(d.notes, func(n note) bool { return n.view == old.view })
	}), d.notes...)
}

// claim removes and returns some of the notes.
func (d *Dispatcher) claim(wanted func(note) bool) (claimed []note) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.notes = slices.DeleteFunc(d.notes, func(n note) bool {
		if wanted(n) {
			claimed = append(claimed, n)
		}
		return wanted(n)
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
