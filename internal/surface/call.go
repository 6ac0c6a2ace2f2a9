package surface

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
)

var surfaceIDField = field{name: "surface_id", shape: nameShape, required: true, aliases: "id surface"}

var renderRecord = record{name: "render_ui", fields: []field{
	surfaceIDField,
	{
		name: "component", shape: hinted(componentShape, `an object such as {"type":"text","content":"..."}`),
		required: true, aliases: "components root ui",
	},
	{name: "title", shape: textShape},
	{name: "target", shape: oneOf("canvas sidebar tab panel", "inline chat timeline")},
	{name: "wait", shape: boolShape},
	{name: "review", shape: boolShape},
}}

// A Draw is a valid render_ui call.
type Draw struct {
	ID string
	// Title and Target are empty if the call left them out.
	Title  string
	Target Target
	Wait   bool
	// Review asks the user for a verdict. Plan is for the caller to set, if approving lets an agent act on its plan.
	Review, Plan bool
	// Content is for the caller to set. It differs when the files that the tree quotes do.
	Content string
	// Repairs lists the slips that were put right.
	Repairs []string
	// Root has no keys until [Draw.Tree] has been called.
	Root Tree
}

// Parse reads render_ui's arguments, which must be valid JSON. Relative paths in them start from dir, now and
// whenever the tree is shown. It fails with [CodeInvalid] or limit_exceeded.
func Parse(arguments json.RawMessage, dir string) (*Draw, error) {
	r := &reader{kinds: kinds, dir: dir}
	o := r.arguments(&renderRecord, arguments)
	root, ok := o["component"].(*Node)
	if ok {
		r.uniqueIDs("component", root, map[string]bool{})
		r.weigh(root)
	}
	if err := r.err(CodeInvalid); err != nil {
		return nil, err
	}
	return &Draw{
		ID:      o.text("surface_id"),
		Title:   excerpt.Start(o.text("title"), maxNameLength),
		Target:  Target(o.text("target")),
		Wait:    o["wait"] == true,
		Review:  o["review"] == true,
		Repairs: r.listRepairs(),
		Root:    Tree{root},
	}, nil
}

// Tree returns the drawn tree, in which each node has the key that it had in the previous one.
// It may be called once.
func (d *Draw) Tree(previous Tree) Tree {
	newKeyer(previous.root).assign(d.Root.root)
	return d.Root
}

// ParseID reads the arguments of a tool that takes a surface's id alone.
func ParseID(tool string, arguments json.RawMessage) (string, error) {
	r := &reader{}
	o := r.arguments(&record{name: tool, fields: []field{surfaceIDField}}, arguments)
	return o.text("surface_id"), r.err(fault.InvalidArgument)
}

func (r *reader) arguments(rec *record, arguments json.RawMessage) object {
	// Table cells reach the page as they came, and a browser drops a WebSocket that carries invalid UTF-8.
	text := string(arguments)
	if !utf8.ValidString(text) { // the repair is slow even where there is nothing to repair
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	o := object{}
	if v, ok := r.decoded("", gjson.Parse(text)); ok {
		// Gemini CLI adds this argument to every tool, for its own use.
		given := slices.DeleteFunc(membersOf(v), func(m member) bool { return m.name == "wait_for_previous" })
		r.record("", rec, given, o)
	}
	return o
}

func (r *reader) uniqueIDs(at string, n *Node, seen map[string]bool) {
	if id := n.text("id"); id != "" {
		if seen[id] {
			r.refuse(join(at, "id"), "%q is used twice; each component must have its own, or none", clip(id))
		}
		seen[id] = true
	}
	for i, child := range n.children {
		r.uniqueIDs(index(join(at, "children"), i), child, seen)
	}
}
