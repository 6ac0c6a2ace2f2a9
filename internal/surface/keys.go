package surface

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/jsonx"
)

// The page keeps a node's DOM, drafts and scroll position for as long as its key stays the same, so keys
// must follow nodes through a redraw that inserts, removes or moves their siblings.
//
// A key is a base and a number. The base is the node's id if it has one, else its type and identity
// fields, else its type alone. The number tells apart the nodes with one base: a node inherits it from
// its counterpart in the previous draw, or else takes the lowest one that is free.

type keyer struct {
	unchanged map[string][]string // previous keys of controls, by base and sig
	parents   map[string]string   // each previous key's container
	taken     map[string]bool
	next      map[string]int // by base: no lower number is free
}

// A keyed is a node on its way to a key.
type keyed struct {
	object
	base     string
	anchored bool // its base is more than its type, so it says where its container went
}

func newKeyer(previous Tree) *keyer {
	k := &keyer{unchanged: map[string][]string{}, parents: map[string]string{}, taken: map[string]bool{}, next: map[string]int{}}
	previous.walk(func(node, container members) bool {
		key := node["key"].Str
		if sig := node["sig"].Str; sig != "" {
			twin := baseOf(key) + sig
			k.unchanged[twin] = append(k.unchanged[twin], key)
		}
		if node["children"].Exists() || baseOf(key) != node["type"].Str {
			k.parents[key] = container["key"].Str
		}
		return true
	})
	return k
}

func (k *keyer) assign(nodes []keyed) {
	for _, n := range nodes {
		twin := n.base + n.text("sig")
		if keys := k.unchanged[twin]; len(keys) > 0 {
			k.give(n.object, keys[0])
			k.unchanged[twin] = keys[1:]
		}
	}
	for _, n := range nodes {
		if n.anchored {
			k.giveFresh(n)
		}
	}
	// Inner containers go first, so that each can in turn anchor the one around it.
	for _, n := range slices.Backward(nodes) {
		if !n.anchored {
			k.inheritFromChildren(n)
		}
	}
	for _, n := range nodes {
		k.giveFresh(n)
	}
}

// flatten lists the nodes in document order, and signs the controls.
func flatten(nodes []keyed, o object) []keyed {
	typ := o.text("type")
	k := kindNamed(typ)
	sign(o)
	var identity []any
	switch {
	case o["id"] != nil:
		identity = []any{"#", o["id"]}
	case k.identity != nil:
		identity = k.identity(o)
	}
	n := keyed{object: o, base: typ, anchored: identity != nil}
	if n.anchored {
		n.base += "-" + digest(identity)
	}
	nodes = append(nodes, n)
	for _, child := range o.list("children") {
		nodes = flatten(nodes, child)
	}
	return nodes
}

// sign gives a control the sig by which a click says what the user saw.
func sign(o object) {
	if kindNamed(o.text("type")).control {
		o["sig"] = digest(meaning(o))
	}
}

// meaning is what a control says and sends, less what only styles it or helps to fill it in.
func meaning(o object) []any {
	parts := []any{o["label"], o["action"], o["context"], o["disabled"] == true, o["submit_label"], o["html"]}
	if o["type"] == "chart" {
		parts = append(parts, o["source"], o["x"], o["y"], o["series"], o["aggregate"])
	}
	if o["type"] == "table" {
		parts = append(parts, o["source"], o["row_actions"], o["selectable"] == true)
	}
	for _, f := range o.list("fields") {
		parts = append(parts, f["name"], f["label"], f["type"], f["options"])
	}
	return parts
}

// stateRank orders types by how much the user loses if the page has to make one anew.
var stateRank = map[string]int{"html": 4, "form": 3, "table": 3, "tabs": 3, "chart": 3, "card": 2, "stack": 2, "columns": 2}

// inheritFromChildren gives a container the key of the one that held its most stateful child before.
func (k *keyer) inheritFromChildren(n keyed) {
	children := slices.Clone(n.list("children"))
	slices.SortStableFunc(children, func(a, b object) int {
		return cmp.Compare(stateRank[b.text("type")], stateRank[a.text("type")])
	})
	for _, child := range children {
		if key := k.parents[child.text("key")]; baseOf(key) == n.base && !k.taken[key] {
			k.give(n.object, key)
			return
		}
	}
}

func (k *keyer) giveFresh(n keyed) {
	for n.object["key"] == nil {
		key := n.base + "." + strconv.Itoa(k.next[n.base])
		k.next[n.base]++
		if !k.taken[key] {
			k.give(n.object, key)
		}
	}
}

func (k *keyer) give(o object, key string) {
	o["key"] = key
	k.taken[key] = true
}

func baseOf(key string) string {
	return key[:max(0, strings.LastIndexByte(key, '.'))]
}

func digest(v any) string {
	sum := sha256.Sum256(jsonx.Marshal(v))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}
