package page

import (
	"encoding/json"

	"github.com/easel/easel/internal/dialog"
)

type dialogAnswer struct {
	entryRef
	Action dialog.Action `json:"action"`
	// Values are the form's, as in an act.
	Values map[string]json.RawMessage `json:"values,omitempty" ts:"ControlAct['values']"`
}

// dialogRequests are the owner's, since a dialog may ask for leave to do what the agent itself has set off.
func dialogRequests() map[string]handler {
	return map[string]handler{
		"answer_dialog": ordered(func(r request, p dialogAnswer) error { return r.Host.Dialogs.Answer(p.Seq, p.Action, p.Values) }).forOwner(),
	}
}
