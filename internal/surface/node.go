package surface

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A node is a component of a tree that is being patched. It is never changed: a patch copies the nodes on
// the way to what it touches, and shares the rest.
type node struct {
	// fields has all but the children and the rows.
	fields members
	// children is nil unless the node is a container, and rows unless it has inline rows.
	children []*node
	rows     *rowList
}

// A rowList is a run of rows and those that came before it, so that adding some never copies the rest.
type rowList struct {
	before *rowList
	run    string // JSON arrays, separated by commas
	// count and size include those before.
	count, size int
}

func parseNode(v gjson.Result) *node {
	n := &node{fields: members{}}
	for name, value := range v.ForEach {
		n.set(name.Str, value)
	}
	return n
}

// set gives a field of a node that is not yet shared its value, or for null removes it.
func (n *node) set(name string, value gjson.Result) {
	switch name {
	case "children":
		n.children = nil
	case "rows":
		n.rows = nil
	default:
		if n.fields[name] = value; value.Type == gjson.Null {
			delete(n.fields, name)
		}
		return
	}
	if value.Type != gjson.Null {
		n.extend(name, value)
	}
}

// extend adds to a list of a node that is not yet shared.
func (n *node) extend(name string, list gjson.Result) {
	switch name {
	case "children":
		n.children = append([]*node{}, n.children...)
		for _, child := range list.ForEach {
			n.children = append(n.children, parseNode(child))
		}
	case "rows":
		added := &rowList{before: n.rows, run: elements(list), count: int(list.Get("#").Int()), size: len(list.Raw)}
		if n.rows != nil {
			added.count, added.size = added.count+n.rows.count, added.size+n.rows.size
		}
		n.rows = added
	default:
		n.fields[name] = gjson.Parse(jsonList([]string{elements(n.fields[name]), elements(list)}))
	}
}

func (n *node) clone() *node {
	return &node{fields: maps.Clone(n.fields), children: n.children, rows: n.rows}
}

func (n *node) key() string { return n.fields["key"].Str }

// all visits n and its descendants in document order, each with the nodes above it.
func (n *node) all(yield func(*node, []*node) bool) {
	var descend func(n *node, above []*node) bool
	descend = func(n *node, above []*node) bool {
		if !yield(n, above) {
			return false
		}
		if len(n.children) > 0 {
			above = append(above, n)
		}
		return !slices.ContainsFunc(n.children, func(child *node) bool { return !descend(child, above) })
	}
	descend(n, nil)
}

func (n *node) encode(out *strings.Builder) {
	for i, name := range slices.Sorted(maps.Keys(n.fields)) {
		out.WriteString("{,"[min(i, 1):][:1] + `"` + name + `":`)
		out.WriteString(n.fields[name].Raw)
	}
	if n.rows != nil {
		out.WriteString(`,"rows":`)
		out.WriteString(n.rows.String())
	}
	if n.children != nil {
		out.WriteString(`,"children":`)
		encodeList(out, n.children)
	}
	out.WriteByte('}')
}

// String returns the rows as one JSON list.
func (l *rowList) String() string {
	all, _ := l.since(nil)
	return all
}

// since returns the rows that follow those of an earlier list, if l extends it.
func (l *rowList) since(earlier *rowList) (rows string, ok bool) {
	var runs []string
	for ; l != earlier; l = l.before {
		if l == nil {
			return "", false
		}
		runs = append(runs, l.run)
	}
	slices.Reverse(runs)
	return jsonList(runs), true
}

// elements returns what stands between the brackets of a compact JSON list.
func elements(list gjson.Result) string {
	return strings.TrimSuffix(strings.TrimPrefix(list.Raw, "["), "]")
}

func jsonList(runs []string) string {
	return "[" + strings.Join(slices.DeleteFunc(runs, func(run string) bool { return run == "" }), ",") + "]"
}
