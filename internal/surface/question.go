package surface

import (
	"slices"
	"strings"

	"github.com/easel/easel/internal/excerpt"
)

// Asks reports whether a tree that appears at a target has a control that asks the user for an answer.
func (t Tree) Asks(target Target) bool {
	for n := range t.root.all {
		if n.kind.asks != nil && n.kind.asks(target) {
			return true
		}
	}
	return false
}

// Asking returns, as one line, what leads up to the first control that asks for an answer, or else all the tree's texts.
func (t Tree) Asking(target Target) string {
	var key string
	for n := range t.root.all {
		if key == "" && n.kind.asks != nil && n.kind.asks(target) {
			key = n.Key()
		}
	}
	var texts []string
	for _, passage := range t.Lead(key) {
		texts = append(texts, strings.Join(strings.Fields(passage.Text), " "))
	}
	return strings.Join(texts, " · ")
}

// SameWording reports whether two trees have the same text and controls in the same order, so that an
// answer to one is an answer to the other. Layout, styles and moving figures may differ.
func (t Tree) SameWording(other Tree) bool {
	return slices.EqualFunc(t.worded(), other.worded(), func(a, b *Node) bool {
		return a == b || a.kind == b.kind && !slices.ContainsFunc(a.kind.fields, func(f field) bool {
			return a.words(f) && !a.sameField(b, f.name)
		}) && a.text(dirField) == b.text(dirField)
	})
}

// worded returns the nodes that have text or are controls.
func (t Tree) worded() (nodes []*Node) {
	for n := range t.root.all {
		if slices.ContainsFunc(n.kind.fields, func(f field) bool { return n.words(f) && n.fields[f.name].Exists() }) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (n *Node) words(f field) bool {
	return !slices.Contains(strings.Fields(n.kind.incidental), f.name)
}

func (n *Node) sameField(other *Node, name string) bool {
	if name == "rows" {
		return n.rows.equal(other.rows)
	}
	return sameValue(n.fields[name], other.fields[name])
}

// A Passage is a title or a text of a question.
type Passage struct {
	Text string `json:"text"`
	// Variant is as a text component's. A title is a subheading.
	Variant string `json:"variant" ts:"'body' | 'heading' | 'subheading' | 'caption' | 'code'"`
}

// Lead returns the titles and texts that come before a control, which say what it is an answer to. Of many, it
// has the first and those nearest to the control.
func (t Tree) Lead(key string) (lead []Passage) {
	const mostPassages, mostBytes = 6, 600
	quote := func(text, variant string) {
		if strings.TrimSpace(text) == "" {
			return
		}
		if len(lead) == mostPassages {
			lead = slices.Delete(lead, 1, 2)
		}
		lead = append(lead, Passage{excerpt.Start(text, mostBytes), variant})
	}
	for n := range t.root.all {
		if n.words(titleField) {
			quote(n.text(titleField.name), "subheading")
		}
		if n.kind == &textKind {
			quote(n.text("content"), n.text("variant"))
		}
		if n.Key() == key {
			break
		}
	}
	return lead
}

// Quoted returns the files whose content is part of what a tree asks, which that of a log or a chart is not.
func (t Tree) Quoted() (all []File) {
	for n := range t.root.all {
		if file, ok := n.File(); ok && n.words(field{name: n.kind.grows}) {
			all = append(all, file)
		}
	}
	return all
}
