package surface

import (
	"strings"

	"github.com/easel/easel/internal/jsonx"
)

var buttonKind = kind{
	record: record{name: "button", finish: finishButton, fields: []field{
		{name: "label", shape: textShape, required: true, aliases: "text content title"},
		actionField,
		{name: "variant", fallback: "primary", shape: oneOf(
			"primary default", "secondary outline ghost", "danger destructive error",
		)},
		contextField,
		{name: "disabled", shape: boolShape},
	}},
	identity:   by("action", "context"),
	incidental: "variant",
	act:        actOnButton,
	meaning:    by("label", "action", "context", "disabled"),
	asks:       func(target Target) bool { return target == Inline },
	example:    `{"type":"button","label":"Deploy to staging","action":"deploy","context":{"env":"staging"}}`,
}

func finishButton(r *reader, at string, o object) {
	if strings.TrimSpace(o.text("label")) == "" {
		r.refuse(join(at, "label"), "must say what the button does")
	}
}

func actOnButton(n *Node, _ Act) (answer, error) {
	if n.fields["disabled"].Bool() {
		return answer{}, errControlChanged()
	}
	label := n.text("label")
	return answer{Message{Origin: "button", Summary: label}, n.fields, label, jsonx.Object{}.With("button_label", label)}, nil
}
