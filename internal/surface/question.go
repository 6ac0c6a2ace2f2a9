package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/easel/easel/internal/excerpt"
)

// Asks reports whether a tree that appears at a target has a control that asks the user for an answer.
func (t Tree) Asks(target Target) bool { return len(t.controls(target)) > 0 }

// Asking returns, as one line, what leads up to the first control that asks for an answer, or else all the tree's texts.
func (t Tree) Asking(target Target) string {
	var key string
	if controls := t.controls(target); len(controls) > 0 {
		key = controls[0].Key()
	}
	var texts []string
	for _, passage := range t.Lead(key) {
		if passage.Variant == "body" {
			passage.Text = withoutMarkup(passage.Text)
		}
		texts = append(texts, passage.Text)
	}
	return oneLine(texts)
}

// Labels returns, as one line, the labels of the buttons and fields that ask for an answer.
func (t Tree) Labels(target Target) string {
	var labels []string
	for _, n := range t.controls(target) {
		labels = append(labels, n.text("label"))
		for _, f := range n.Field("fields").Array() {
			labels = append(labels, cmp.Or(f.Get("label").Str, f.Get("name").Str))
		}
	}
	return oneLine(labels)
}

// controls returns the nodes that ask for an answer.
func (t Tree) controls(target Target) (nodes []*Node) {
	for n := range t.root.all {
		if n.kind.asks != nil && n.kind.asks(target) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func oneLine(texts []string) string {
	var parts []string
	for _, text := range texts {
		if words := strings.Fields(text); len(words) > 0 {
			parts = append(parts, strings.Join(words, " "))
		}
	}
	return strings.Join(parts, " · ")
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
