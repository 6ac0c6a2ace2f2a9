package surface

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// An Act is what the user did to a control, as the page reports it.
type Act struct {
	Key string `json:"key"`
	Sig string `json:"sig"`
	// Values are a form's answers.
	Values map[string]json.RawMessage `json:"values"`
	// Point is where a chart was clicked.
	Point *Point `json:"point"`
	// Rows is a row action of a table.
	Rows *RowAct `json:"rows"`
	// Action, Context and Gesture come from an html frame. Context is a JSON text.
	Action  string `json:"action"`
	Context string `json:"context"`
	Gesture bool   `json:"gesture"`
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

const (
	maxDetailBytes = 2000
	maxHTMLDetails = 50
)

// Act returns the message for an act on one of t's controls. It fails with [CodeControlChanged] unless
// the control is still as the user saw it.
func (t Tree) Act(surfaceID string, act Act) (Message, error) {
	var control members
	t.walk(func(node, _ members) bool {
		if node["key"].Str == act.Key {
			control = node
		}
		return control == nil
	})
	if act.Sig == "" || control["sig"].Str != act.Sig || control["disabled"].Bool() {
		return Message{}, fault.New(CodeControlChanged, "The agent changed this before your answer arrived, so nothing was sent. Have another look, then try again.")
	}

	m := Message{Origin: control["type"].Str}
	action := control["action"].Str
	envelope := jsonx.Object{}.With("surface_id", surfaceID)
	var payload any
	switch m.Origin {
	case "button":
		m.Summary = control["label"].Str
		payload = m.Summary
		envelope = envelope.With("button_label", m.Summary)
	case "table":
		return rowMessage(surfaceID, control, act.Rows)
	case "form":
		var err error
		if payload, m.Details, err = answers(control["fields"], act.Values); err != nil {
			return Message{}, err
		}
		m.Summary = control["submit_label"].Str
	case "chart":
		var err error
		if m.Summary, m.Details, err = chosenPoint(control, act.Point); err != nil {
			return Message{}, err
		}
		payload = act.Point
	default:
		context := cmp.Or(act.Context, "{}")
		if !validName(act.Action) {
			return Message{}, fault.New(fault.InvalidArgument, "An html action's name must be one line of 1 to %d characters.", maxNameLength)
		}
		if jsonx.Depth(context) > MaxDepth || !json.Valid([]byte(context)) {
			return Message{}, fault.New(fault.InvalidArgument, "An html action's context must be JSON at most %d levels deep.", MaxDepth)
		}
		action, payload = act.Action, jsonx.Compact(context)
		m.Summary, m.Details, m.Scripted = action, contextDetails(gjson.Parse(context)), !act.Gesture
		envelope = envelope.With("source", "html")
	}
	if context := control["context"]; context.Exists() {
		envelope = envelope.With("context", json.RawMessage(context.Raw))
	}
	m.Headline = fmt.Sprintf("[canvas: %s] %s", action, jsonx.Marshal(payload))
	m.Envelope = jsonx.Marshal(envelope)
	return m, nil
}

func contextDetails(context gjson.Result) []Detail {
	given := []member{{"context", context}}
	if context.IsObject() {
		given = membersOf(context)
	}
	var details []Detail
	for _, m := range given[:min(len(given), maxHTMLDetails)] {
		details = append(details, Detail{clip(m.name), clipTo(plainText(m.value), maxDetailBytes)})
	}
	if more := len(given) - len(details); more > 0 {
		details = append(details, Detail{"…", fmt.Sprintf("%d more", more)})
	}
	return details
}
