// Package surface holds the rules of what an agent draws with render_ui.
//
// [Parse] reads a call as models really send it: a slip with one obvious meaning is repaired and
// reported, and anything else is refused with every path at fault. The result is a [Tree] in one
// canonical form, which the store keeps and the page draws without checking it again. [Tree.Act] turns
// what the user did into the agent's message, trusting the page for the user's input and nothing else.
//
// Each component is defined once, by its kind. Validation, the tool's description and the
// page's TypeScript types all derive from there. The package does no I/O and keeps no state.
package surface

import (
	"encoding/json"
	"fmt"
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

// A Tree is a component and its descendants in canonical form, as ui/src/components.gen.ts describes it.
// The zero Tree has no components.
type Tree struct{ root *Node }

// Root returns the outermost component.
func (t Tree) Root() *Node { return t.root }

// Since returns the components that t does not share with an earlier tree, in document order.
func (t Tree) Since(earlier Tree) (changed []*Node) {
	var descend func(n *Node, old []*Node)
	descend = func(n *Node, old []*Node) {
		changed = append(changed, n)
		var oldChildren []*Node
		if i := slices.IndexFunc(old, func(o *Node) bool { return o != nil && o.Key() == n.Key() }); i >= 0 {
			oldChildren = old[i].children
		}
		shared := make(map[*Node]bool, len(oldChildren))
		for _, child := range oldChildren {
			shared[child] = true
		}
		for _, child := range n.children {
			if !shared[child] {
				descend(child, oldChildren)
			}
		}
	}
	if t.root != earlier.root {
		descend(t.root, []*Node{earlier.root})
	}
	return changed
}

// Find returns the component with a key, or nil.
func (t Tree) Find(key string) *Node {
	if path := t.root.pathTo("key", key); path != nil {
		return lastOf(path)
	}
	return nil
}

// WithID returns the component with an id, or nil.
func (t Tree) WithID(id string) *Node {
	if path := t.root.pathTo("id", id); path != nil {
		return lastOf(path)
	}
	return nil
}

// String returns the tree's JSON.
func (t Tree) String() string {
	var out strings.Builder
	if t.root != nil {
		t.root.encode(&out)
	}
	return out.String()
}

// WithoutRows returns the tree with no inline rows in it.
func (t Tree) WithoutRows() Tree {
	if t.root != nil {
		t.root = t.root.withoutRows()
	}
	return t
}

// MarshalJSON implements [json.Marshaler].
func (t Tree) MarshalJSON() ([]byte, error) { return json.RawMessage(t.String()), nil }

// UnmarshalJSON implements [json.Unmarshaler], for a tree that this package once made.
func (t *Tree) UnmarshalJSON(data []byte) error {
	t.root = parseNode(gjson.ParseBytes(data))
	for n := range t.root.all {
		if n.kind == nil {
			return fmt.Errorf("unknown component %q", n.text("type"))
		}
	}
	return nil
}

// A Ref names a component. Pages ask for content by this, and never by a path.
type Ref struct {
	Surface string `json:"surface"`
	Key     string `json:"key"`
}
