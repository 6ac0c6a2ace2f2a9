package surface

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// A Node is one component. Once it is part of a [Tree] it never changes: a patch copies the nodes on the way to
// what it touches, and shares the rest.
type Node struct {
	kind *kind
	// fields has all but the children and the rows.
	fields members
	// children is nil unless the node is a container, and rows unless it has inline rows.
	children []*Node
	rows     *rowList
	// growing is nil unless its text has been appended to.
	growing *growingText
}

// members are the values of a JSON object, by their names.
type members map[string]gjson.Result

// A rowList is a run of rows and those that came before it, so that adding some never copies the rest.
type rowList struct {
	before, first *rowList
	run           string // JSON arrays, separated by commas
	// count and size include those before.
	count, size int
}

func newRowList(before *rowList, added gjson.Result) *rowList {
	l := &rowList{before: before, run: elements(added), count: int(added.Get("#").Int()), size: len(added.Raw)}
	if l.first = l; before != nil {
		l.first, l.count, l.size = before.first, l.count+before.count, l.size+before.size
	}
	return l
}

// setValue gives a plain field of a node that is not yet shared its value.
func (n *Node) setValue(name string, value any) {
	n.fields[name] = gjson.ParseBytes(jsonx.Marshal(value))
}

func parseNode(v gjson.Result) *Node {
	n := &Node{fields: members{}}
	for name, value := range v.ForEach {
		n.set(name.Str, value)
	}
	return n
}

// set gives a field of a node that is not yet shared its value, or for null removes it.
func (n *Node) set(name string, value gjson.Result) {
	switch name {
	case "children":
		n.children = nil
	case "rows":
		n.rows = nil
	default:
		if name == "type" {
			n.kind = kindNamed(value.Str)
		}
		if n.fields[name] = value; value.Type == gjson.Null {
			delete(n.fields, name)
		}
		return
	}
	if value.Type != gjson.Null {
		n.extend(name, value)
	}
}

// extend adds to a list or a text of a node that is not yet shared.
func (n *Node) extend(name string, list gjson.Result) {
	switch name {
	case "children":
		n.children = append([]*Node{}, n.children...)
		for _, child := range list.ForEach {
			n.children = append(n.children, parseNode(child))
		}
	case "rows":
		n.rows = newRowList(n.rows, list)
	default:
		if list.Type == gjson.String {
			n.appendTo(name, list.Str)
			return
		}
		n.fields[name] = gjson.Parse(jsonList([]string{elements(n.fields[name]), elements(list)}))
	}
}

func (n *Node) clone() *Node {
	return &Node{kind: n.kind, fields: maps.Clone(n.fields), children: n.children, rows: n.rows, growing: n.growing}
}

func (n *Node) withoutRows() *Node {
	if n.rows == nil && n.children == nil {
		return n
	}
	bare := *n
	bare.rows, bare.children = nil, slices.Clone(n.children)
	for i, child := range bare.children {
		bare.children[i] = child.withoutRows()
	}
	return &bare
}

// Key returns the name under which the page keeps the component's state.
func (n *Node) Key() string { return n.text("key") }

// Type returns the name of the component's kind.
func (n *Node) Type() string { return n.kind.name }

// Field returns one of the component's fields in canonical form, other than its children and rows.
func (n *Node) Field(name string) gjson.Result { return n.fields[name] }

// Children returns nil unless the component is a container. The caller must not change the list.
func (n *Node) Children() []*Node { return n.children }

func (n *Node) text(name string) string { return n.fields[name].Str }

// all visits n and its descendants in document order, each with the nodes above it.
func (n *Node) all(yield func(*Node, []*Node) bool) {
	var descend func(n *Node, above []*Node) bool
	descend = func(n *Node, above []*Node) bool {
		if !yield(n, above) {
			return false
		}
		if len(n.children) > 0 {
			above = append(above, n)
		}
		return !slices.ContainsFunc(n.children, func(child *Node) bool { return !descend(child, above) })
	}
	if n != nil {
		descend(n, nil)
	}
}

func (n *Node) encode(out *strings.Builder) {
	for i, name := range slices.Sorted(maps.Keys(n.fields)) {
		out.WriteString("{,"[min(i, 1):][:1] + `"` + name + `":`)
		out.WriteString(rawOf(n.fields[name]))
	}
	if n.rows != nil {
		out.WriteString(`,"rows":`)
		out.WriteString(n.rows.String())
	}
	if n.children != nil {
		out.WriteString(`,"children":`)
		encodeNodes(out, n.children)
	}
	out.WriteByte('}')
}

func encodeNodes(out *strings.Builder, nodes []*Node) {
	out.WriteByte('[')
	for i, n := range nodes {
		if i > 0 {
			out.WriteByte(',')
		}
		n.encode(out)
	}
	out.WriteByte(']')
}

func (l *rowList) equal(other *rowList) bool {
	return l == other || l != nil && other != nil && l.count == other.count && l.String() == other.String()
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
