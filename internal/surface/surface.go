// Package surface holds the rules of what an agent draws with render_ui.
//
// [Parse] reads a call as models really send it: a slip with one obvious meaning is repaired and
// reported, and anything else is refused with every path at fault. The result is a [Tree] in one
// canonical form, which the store keeps and the page draws without checking it again. [Tree.Act] turns
// what the user did into the agent's message, trusting the page for the user's input and nothing else.
//
// Each component's fields are defined once, in kinds.go. Validation, the tool's description and the
// page's TypeScript types all derive from there. The package does no I/O and keeps no state.
package surface

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Error codes of this package.
const (
	CodeInvalid        = "surface_invalid"
	CodeControlChanged = "control_changed"
	CodeFormInvalid    = "form_invalid"
)

// Limits. A call past one is refused with limit_exceeded.
const (
	MaxDepth      = 32
	MaxComponents = 10_000
	MaxRows       = 200_000 // over all tables of a surface
	MaxHTMLBytes  = 2 << 20
)

// A Target is where a surface appears.
type Target string

// The targets.
const (
	Canvas Target = "canvas"
	Inline Target = "inline"
)

// A Tree is a component and its descendants in canonical JSON, as ui/src/components.gen.ts describes it.
// The zero Tree has no components.
type Tree struct {
	// text holds a tree as it was drawn or stored, and root one that has been patched since.
	text string
	root *node
}

// String returns the tree's JSON.
func (t Tree) String() string {
	if t.root == nil {
		return t.text
	}
	var out strings.Builder
	t.root.encode(&out)
	return out.String()
}

func (t Tree) nodes() *node {
	if t.root != nil {
		return t.root
	}
	return parseNode(gjson.Parse(t.text))
}

// MarshalJSON implements [json.Marshaler].
func (t Tree) MarshalJSON() ([]byte, error) { return json.RawMessage(t.String()), nil }

// UnmarshalJSON implements [json.Unmarshaler], for a tree that this package once made.
func (t *Tree) UnmarshalJSON(data []byte) error {
	*t = Tree{text: string(data)}
	return nil
}

// walk visits each node with its parent, in document order, until visit returns false.
func (t Tree) walk(visit func(node, parent members) bool) {
	var descend func(v gjson.Result, parent members) bool
	descend = func(v gjson.Result, parent members) bool {
		node := members(v.Map())
		more := visit(node, parent)
		if more {
			node["children"].ForEach(func(_, child gjson.Result) bool {
				more = descend(child, node)
				return more
			})
		}
		return more
	}
	if text := t.String(); text != "" {
		descend(gjson.Parse(text), nil)
	}
}

// members is an object of a [Tree], read back.
type members map[string]gjson.Result

// An object is a component, or a part of one, in canonical form and not yet encoded.
type object map[string]any

// encode writes a component as JSON, without scanning its rows again as an encoder would.
func (o object) encode(out *strings.Builder) {
	names := slices.AppendSeq(make([]string, 0, 8), maps.Keys(o))
	slices.Sort(names)
	for i, name := range names {
		out.WriteString("{,"[min(i, 1):][:1] + `"` + name + `":`)
		if name == "children" {
			encodeList(out, o.list(name))
		} else {
			out.Write(encodeField(o[name]))
		}
	}
	out.WriteByte('}')
}

func encodeList[T interface{ encode(*strings.Builder) }](out *strings.Builder, list []T) {
	out.WriteByte('[')
	for i, item := range list {
		if i > 0 {
			out.WriteByte(',')
		}
		item.encode(out)
	}
	out.WriteByte(']')
}

func (o object) text(name string) string {
	s, _ := o[name].(string)
	return s
}

func (o object) list(name string) []object {
	l, _ := o[name].([]object)
	return l
}
