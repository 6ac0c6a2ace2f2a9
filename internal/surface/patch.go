package surface

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// A Patch is a valid change to a [Tree], in canonical form. The store keeps it, and the page applies it to
// its own copy as ui/src/session/patch.ts describes.
type Patch []edit

// An edit changes the node with a key.
type edit struct {
	Key string `json:"key"`
	// Set replaces fields, and removes those that it gives as null. Append then adds to lists and texts.
	Set    map[string]json.RawMessage `json:"set,omitempty"`
	Append map[string]json.RawMessage `json:"append,omitempty" ts:"Record<string, unknown[] | string>"`
	Remove bool                       `json:"remove,omitempty"`
}

// Apply returns t with a patch that was made for it.
func (t Tree) Apply(p Patch) (Tree, error) {
	root := t.root
	for _, e := range p {
		path := root.pathTo("key", e.Key)
		if path == nil || e.Remove && len(path) == 1 {
			return Tree{}, fmt.Errorf("a patch does not fit its surface at the component %q", e.Key)
		}
		root = e.apply(path)
	}
	return Tree{root: root}, nil
}

// pathTo returns the nodes from n down to the first one whose field has a value, or nil.
func (n *Node) pathTo(field, value string) []*Node {
	for found, above := range n.all {
		if found.fields[field].Str == value {
			return append(slices.Clone(above), found)
		}
	}
	return nil
}

// apply edits the last node of a path, and returns the new root.
func (e edit) apply(path []*Node) *Node {
	var changed []*Node
	if !e.Remove {
		n := path[len(path)-1].clone()
		for name, value := range e.Set {
			n.set(name, gjson.ParseBytes(value))
		}
		for name, list := range e.Append {
			n.extend(name, gjson.ParseBytes(list))
		}
		changed = []*Node{n}
	}
	for i, old := range slices.Backward(path[1:]) {
		parent := *path[i]
		at := slices.Index(parent.children, old)
		parent.children = slices.Replace(slices.Clone(parent.children), at, at+1, changed...)
		changed = []*Node{&parent}
	}
	return changed[0]
}
