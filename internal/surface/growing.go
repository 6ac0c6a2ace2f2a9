package surface

import (
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// A growingText is shared by the revisions of a text that is appended to. Each has a prefix of it, so that appending
// does not copy what is there. Such a field has no JSON until [rawOf] makes it.
type growingText struct {
	mu   sync.Mutex
	text strings.Builder
}

// appendTo adds to a text of a node that is not yet shared.
func (n *Node) appendTo(name, added string) {
	text, ok := n.growing.extend(n.text(name), added)
	if !ok {
		n.growing = &growingText{}
		text, _ = n.growing.extend("", n.text(name)+added)
	}
	n.fields[name] = gjson.Result{Type: gjson.String, Str: text}
}

// extend fails unless g ends with old. It does not if the text was set anew, or if an update added to it and was refused.
func (g *growingText) extend(old, added string) (string, bool) {
	if g == nil {
		return "", false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.text.String() != old { // strings that share their bytes are compared without reading them
		return "", false
	}
	g.text.WriteString(added)
	return g.text.String(), true
}

// rawOf returns the JSON of a field's value, or "" if it has none.
func rawOf(v gjson.Result) string {
	if v.Raw == "" && v.Type == gjson.String {
		return string(jsonx.Marshal(v.Str))
	}
	return v.Raw
}

// sameValue reports whether two fields have the same value.
func sameValue(a, b gjson.Result) bool {
	if a.Type == gjson.String && b.Type == gjson.String {
		return a.Str == b.Str
	}
	return a.Type == b.Type && a.Raw == b.Raw
}
