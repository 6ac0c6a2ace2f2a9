package surface

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
)

// What one call may ask for, and how far appending may grow a surface.
const (
	maxUpdates      = 1000
	maxSurfaceBytes = 64 << 20
)

var updateRecord = record{name: "update_ui", fields: []field{
	surfaceIDField,
	{name: "updates", shape: listOf(shape{read: readChange}), aliases: "update changes patches patch ops"},
	{name: "replies", shape: listOf(recordOf(&replyRecord)), aliases: "reply responses answers"},
}}

// What set and append hold can be read only once the component is known.
var changeRecord = record{name: "update", shorthand: "id", finish: finishChange, fields: []field{
	{name: "id", shape: nameShape, required: true, aliases: "component_id target"},
	{name: "set", shape: shape{read: passOn}, aliases: "props properties fields"},
	{name: "append", shape: shape{read: passOn}, aliases: "add push"},
	{name: "remove", shape: boolShape, aliases: "delete"},
}}

// readChange takes fields that stand beside the id, in an update that has nothing else to do, as its "set".
func readChange(r *reader, at string, v gjson.Result) any {
	if given := membersOf(v); v.IsObject() {
		id, ok := takeMember(&given, "id")
		sources, _ := match(changeRecord.fields, given)
		named := func(m *member) bool { return m != nil }
		// A list may be meant to be appended, and the others name some operation.
		unclear := func(m member) bool { return among(m.name, "rows items children op operation action") }
		if ok && len(given) > 0 && !slices.ContainsFunc(sources, named) && !slices.ContainsFunc(given, unclear) {
			r.repair(at, `read the fields beside "id" as "set"`)
			v = gjson.Parse(`{"id":` + id.value.Raw + `,"set":` + v.Raw + "}")
		}
	}
	return recordOf(&changeRecord).read(r, at, v)
}

func finishChange(r *reader, at string, o object) {
	switch edits := o["set"] != nil || o["append"] != nil; {
	case edits && o["remove"] == true:
		r.refuse(at, "cannot both change a component and remove it")
	case !edits && o["remove"] != true:
		r.refuse(at, `needs "set" ({field: value}), "append" ([rows, items or children]) or "remove": true`)
	}
}

// An Update is an update_ui call that is well formed, and has yet to be tried on its surface.
type Update struct {
	ID      string
	Replies []Reply

	dir     string
	changes []object
	repairs []repair
}

// ParseUpdate reads update_ui's arguments, which must be valid JSON. It takes dir and fails as [Parse] does.
func ParseUpdate(arguments json.RawMessage, dir string) (*Update, error) {
	r := &reader{kinds: kinds}
	o := r.arguments(&updateRecord, arguments)
	changes := o.list("updates")
	replies := repliesOf(o.list("replies"))
	if len(changes) > maxUpdates {
		r.exceed("One call takes at most %d updates. To change more, draw the surface again.", maxUpdates)
	} else if len(changes)+len(replies) == 0 && r.faultCount == 0 {
		r.refuse("updates", `is empty or missing; send a list such as [{"id":"build","set":{"value":80}}], or else "replies"`)
	}
	if err := r.err(CodeInvalid); err != nil {
		return nil, err
	}
	return &Update{ID: o.text("surface_id"), Replies: replies, dir: dir, changes: changes, repairs: r.repairs}, nil
}

// OnlyReplies reports whether the update leaves the surface as it is.
func (u *Update) OnlyReplies() bool { return len(u.changes) == 0 }

// A Revision is what an [Update] makes of a tree.
type Revision struct {
	Tree    Tree
	Patch   Patch
	Repairs []string
}

// Revise makes all of the update's changes in order, or fails as [Parse] does. Appending rows takes no
// longer for the rows that are there.
func (u *Update) Revise(t Tree) (Revision, error) {
	e := editor{reader: &reader{kinds: kinds, dir: u.dir, repairs: slices.Clone(u.repairs)}, root: t.root}
	for i, change := range u.changes {
		e.change(index("updates", i), change)
	}
	e.checkWhole()
	if err := e.err(CodeInvalid); err != nil {
		return Revision{}, err
	}
	return Revision{Tree: Tree{root: e.root}, Patch: e.patch, Repairs: e.listRepairs()}, nil
}

func (e *editor) change(at string, change object) {
	id := change.text("id")
	if e.root.pathTo("id", id) == nil {
		e.refuse(join(at, "id"), "no component has the id %q. %s", clip(id), e.listIDs())
		return
	}
	if change["remove"] == true {
		e.remove(at, e.root.pathTo("id", id))
	}
	if set, ok := change["set"].(gjson.Result); ok {
		e.set(join(at, "set"), e.root.pathTo("id", id), set)
	}
	if list, ok := change["append"].(gjson.Result); ok {
		e.append(join(at, "append"), e.root.pathTo("id", id), list)
	}
}

func (e *editor) listIDs() string {
	var ids []string
	for n := range e.root.all {
		if id := n.fields["id"].Str; id != "" {
			ids = append(ids, strconv.Quote(id))
		}
	}
	if ids == nil {
		return `None has one: draw the surface again with an "id" on each component that will change`
	}
	return "The ids are " + excerpt.Start(strings.Join(ids, ", "), 400)
}

// checkWhole holds the changed tree to the rules that no single change can break alone.
func (e *editor) checkWhole() {
	var components, rows, cells, size, depth int
	ids := map[string]bool{}
	for n, above := range e.root.all {
		components, depth = components+1, max(depth, len(above)+1)
		for _, value := range n.fields {
			size += max(len(value.Raw), len(value.Str))
		}
		if n.rows != nil {
			rows, size = rows+n.rows.count, size+n.rows.size
			cells += n.rows.count * int(n.fields["columns"].Get("#").Int())
		}
		if id := n.fields["id"].Str; ids[id] {
			e.refuse("updates", "the id %q would be used twice; each component must have its own, or none", clip(id))
		} else if id != "" {
			ids[id] = true
		}
	}
	for _, limit := range []struct {
		used, most int
		what       string
	}{
		{depth, MaxDepth, "levels of components"},
		{components, MaxComponents, "components"},
		{rows, MaxRows, "table rows"},
		{cells, maxCells, "table cells"},
		{size, maxSurfaceBytes, "bytes"},
	} {
		if limit.used > limit.most {
			e.exceed("A surface holds at most %d %s, and this would make %d. Nothing changed.", limit.most, limit.what, limit.used)
		}
	}
	e.weigh(e.root)
}

func lastOf(path []*Node) *Node { return path[len(path)-1] }
