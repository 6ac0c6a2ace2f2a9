package surface

import (
	"encoding/json"
	"fmt"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// An Act is what the user did to a control, as the page reports it.
type Act struct {
	Key string `json:"key"`
	Sig string `json:"sig"`
	// Values are a form's answers: a boolean for a checkbox, option values for a multiselect, else the text as typed.
	Values map[string]json.RawMessage `json:"values,omitempty" ts:"Record<string, string | boolean | string[]>"`
	// Uploaded says whether the user has uploaded a file. It is for the caller to set.
	Uploaded func(path string) bool `json:"-"`
	// Point is where a chart was clicked.
	Point *Point `json:"point,omitempty"`
	// Rows is a row action of a table.
	Rows *RowAct `json:"rows,omitempty"`
	// Edits are the changes to a table's cells.
	Edits []Edit `json:"edits,omitempty"`
	// Action, Context and Gesture come from an html frame. Context is a JSON text.
	Action  string `json:"action,omitempty"`
	Context string `json:"context,omitempty"`
	Gesture bool   `json:"gesture,omitempty"`
}

// A Message is an [Act] put into words.
type Message struct {
	// Origin is the type of the control.
	Origin string
	// Summary and Details are for the timeline.
	Summary string
	Details []Detail
	// Headline and Envelope are the two lines that the agent reads.
	Headline string
	Envelope json.RawMessage
	// Scripted is set if a script sent it without a gesture of the user's.
	Scripted bool
}

// A Detail is one answer of a form, or one member of an html action's context.
type Detail struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

const maxDetailBytes = 2000

// An answer is what a kind makes of an [Act].
type answer struct {
	Message
	// control has the "action" that the message is sent under, and perhaps a "context".
	control members
	// payload follows the action on the first line, and envelope the surface's id on the second.
	payload  any
	envelope jsonx.Object
}

// Act returns the message for an act on one of t's controls. It fails with [CodeControlChanged] unless
// the control is still as the user saw it.
func (t Tree) Act(surfaceID string, act Act) (Message, error) {
	n := t.Find(act.Key)
	if n == nil || n.kind.act == nil || n.text("sig") != act.Sig {
		return Message{}, errControlChanged()
	}
	a, err := n.kind.act(n, act)
	if err != nil {
		return Message{}, err
	}
	envelope := append(jsonx.Object{}.With("surface_id", surfaceID), a.envelope...)
	if context := a.control["context"]; context.Exists() {
		envelope = envelope.With("context", json.RawMessage(context.Raw))
	}
	a.Headline = fmt.Sprintf("[canvas: %s] %s", a.control["action"].Str, jsonx.Marshal(a.payload))
	a.Envelope = jsonx.Marshal(envelope)
	return a.Message, nil
}

func errControlChanged() error {
	return fault.New(CodeControlChanged,
		"The agent changed this before your answer arrived, so nothing was sent. Have another look, then try again.")
}
