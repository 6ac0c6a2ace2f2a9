package surface

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
)

// Nodes returns the components in document order.
func (t Tree) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		t.root.all(func(n *Node, _ []*Node) bool { return yield(n) })
	}
}

// Label returns what to call the component in a message: its id, or else its type with its title.
func (n *Node) Label() string {
	if id := n.text("id"); id != "" {
		return id
	}
	if title := cmp.Or(n.text("title"), n.text("label"), n.text("alt"), n.text("caption")); title != "" {
		return n.Type() + ": " + excerpt.Start(title, maxNameLength)
	}
	return n.Type()
}

// Wording returns the texts and numbers that the agent gave the component, a line for each, without its children and rows.
func (n *Node) Wording() string {
	var lines []string
	var add func(v gjson.Result)
	add = func(v gjson.Result) {
		switch v.Type {
		case gjson.String, gjson.Number:
			lines = append(lines, v.String())
		case gjson.JSON:
			v.ForEach(func(_, member gjson.Result) bool {
				add(member)
				return true
			})
		}
	}
	for _, f := range n.kind.fields {
		if !f.private && !slices.Contains([]string{"action", n.kind.path}, f.name) {
			add(n.fields[f.name])
		}
	}
	return strings.Join(lines, "\n")
}
