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
	alike     map[string][]string // and by base and likeness
	parents   map[string]string   // each previous key's container
	taken     map[string]bool
	next      map[string]int // by base: no lower number is free
}

// A keyed is a node on its way to a key.
type keyed struct {
	*Node
	base     string
	anchored bool // its base is more than its type, so it says where its container went
}

// newKeyer returns a keyer for the nodes that replace the given ones.
func newKeyer(previous ...*Node) *keyer {
	k := &keyer{
		unchanged: map[string][]string{}, alike: map[string][]string{}, parents: map[string]string{},
		taken: map[string]bool{}, next: map[string]int{},
	}
	for _, root := range previous {
		for n, above := range root.all {
			key := n.Key()
			if sig := n.text("sig"); sig != "" {
				k.unchanged[baseOf(key)+sig] = append(k.unchanged[baseOf(key)+sig], key)
			}
			if n.kind.likeness != nil {
				like := baseOf(key) + digest(n.kind.likeness(n))
				k.alike[like] = append(k.alike[like], key)
			}
			if len(above) > 0 && (n.children != nil || baseOf(key) != n.kind.name) {
				k.parents[key] = lastOf(above).Key()
			}
		}
	}
	return k
}

// assign gives a key to these nodes and their descendants, which are not yet shared.
func (k *keyer) assign(roots ...*Node) {
	var nodes []keyed
	for _, root := range roots {
		for n := range root.all {
			nodes = append(nodes, withBase(n))
		}
	}
	for _, n := range nodes {
		twin := n.base + n.text("sig")
		if keys := k.unchanged[twin]; len(keys) > 0 {
			k.give(n.Node, keys[0])
			k.unchanged[twin] = keys[1:]
		}
	}
	for _, n := range nodes {
		if n.Key() == "" && n.kind.likeness != nil {
			keys := k.alike[n.base+digest(n.kind.likeness(n.Node))]
			if i := slices.IndexFunc(keys, func(key string) bool { return !k.taken[key] }); i >= 0 {
				k.give(n.Node, keys[i])
			}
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

func withBase(n *Node) keyed {
	var identity []any
	if id := n.text("id"); id != "" {
		identity = []any{"#", id}
	} else if n.kind.identity != nil {
		identity = n.kind.identity(n)
	}
	if identity == nil {
		return keyed{n, n.kind.name, false}
	}
	return keyed{n, n.kind.name + "-" + digest(identity), true}
}

// inheritFromChildren gives a container the key of the one that held its most stateful child before.
func (k *keyer) inheritFromChildren(n keyed) {
	children := slices.Clone(n.children)
	slices.SortStableFunc(children, func(a, b *Node) int {
		return cmp.Compare(b.kind.state, a.kind.state)
	})
	for _, child := range children {
		if key := k.parents[child.Key()]; baseOf(key) == n.base && !k.taken[key] {
			k.give(n.Node, key)
			return
		}
	}
}

func (k *keyer) giveFresh(n keyed) {
	for n.Key() == "" {
		key := n.base + "." + strconv.Itoa(k.next[n.base])
		k.next[n.base]++
		if !k.taken[key] {
			k.give(n.Node, key)
		}
	}
}

func (k *keyer) give(n *Node, key string) {
	n.setValue("key", key)
	k.taken[key] = true
}

func baseOf(key string) string {
	return key[:max(0, strings.LastIndexByte(key, '.'))]
}

func digest(v any) string {
	sum := sha256.Sum256(jsonx.Marshal(v))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}
