package surface

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// A Form is a form that is on no surface, such as an agent's or an extension's own question. Its JSON is the page's FormNode.
type Form struct{ Tree }

// ParseForm reads a form component, which must be valid JSON. It fails as [Parse] does.
func ParseForm(component json.RawMessage) (Form, error) {
	r := &reader{kinds: []*kind{&formKind, &textKind}, alone: true}
	root, _ := r.component("", gjson.ParseBytes(component)).(*Node)
	r.weigh(root)
	if r.faultCount == 0 && (root == nil || root.kind != &formKind) {
		r.refuse("", "must be a form")
	}
	if err := r.err(CodeInvalid); err != nil {
		return Form{}, err
	}
	newKeyer().assign(root)
	return Form{Tree{root}}, nil
}

// Answer checks what the page sent for each field. It returns the typed answers in the fields' order, and the same as
// a person reads them. uploaded says which paths a file field may name. It fails with [CodeFormInvalid].
func (f Form) Answer(values map[string]json.RawMessage, uploaded func(path string) bool) (jsonx.Object, []Detail, error) {
	if f.root == nil || f.root.kind != &formKind {
		return nil, nil, fault.New(CodeFormInvalid, "This question has no form.")
	}
	a, err := actOnForm(f.root, Act{Values: values, Uploaded: uploaded})
	typed, _ := a.payload.(jsonx.Object)
	return typed, a.Details, err
}
