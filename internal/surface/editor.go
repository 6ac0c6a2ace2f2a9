package surface

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// An editor turns changes into a patch. It reads each changed node again, with the rules of a render, from
// the fields that the change gives and those that the node had.
type editor struct {
	*reader
	root  *Node
	patch Patch
}

func (e *editor) commit(path []*Node, change edit) {
	change.Key = lastOf(path).Key()
	if change.Remove || len(change.Set)+len(change.Append) > 0 {
		e.root, e.patch = change.apply(path), append(e.patch, change)
	}
}

func (e *editor) remove(at string, path []*Node) {
	if len(path) == 1 {
		e.refuse(at, "cannot remove the root component; close the surface with close_ui")
		return
	}
	if parent := path[len(path)-2].kind; parent.holder != "" {
		e.refuse(at, "is part of a %s; set its %q without it", parent.name, parent.holder)
		return
	}
	e.commit(path, edit{Remove: true})
	// The container may have fields that count on its children.
	path = e.root.pathTo("key", path[len(path)-2].Key())
	if changed := e.reread(at, lastOf(path), nil, nil); changed != nil {
		e.commit(path, edit{Set: differences(lastOf(path), changed)})
	}
}

func (e *editor) set(at string, path []*Node, set gjson.Result) {
	set, ok := e.decoded(at, set)
	if !ok {
		return
	}
	if !set.IsObject() {
		e.refuse(at, "must be an object of fields and their new values, not %s", clip(set.Raw))
		return
	}
	n := lastOf(path)
	var given []member // with the nulls, which here remove a field
	for name, value := range set.ForEach {
		given = append(given, member{name.Str, value})
	}
	if id, ok := takeMember(&given, idField.name); ok && scalarText(id.value) != n.fields["id"].Str {
		e.refuse(join(at, "id"), "cannot be changed; remove the component and append another")
		return
	}
	var changed *Node
	if typ, ok := takeMember(&given, "type"); ok && !among(typ.value.Str, n.kind.name) {
		// A component of another type takes the place, id and key of n, and nothing else.
		changed, _ = e.node(at, append(slices.DeleteFunc(given, isNull), typ, member{"id", n.fields["id"]})).(*Node)
	} else {
		changed = e.reread(at, n, given, nil)
	}
	if changed == nil {
		return
	}
	change := edit{Set: differences(n, changed)}
	if !changed.rows.equal(n.rows) {
		change.Set["rows"] = changed.list("rows")
	}
	if !slices.Equal(changed.children, n.children) || changed.kind != n.kind {
		e.giveKeys(changed.children, n.children)
		change.Set["children"] = changed.list("children")
	}
	e.commit(path, change)
}

func (e *editor) append(at string, path []*Node, list gjson.Result) {
	n := lastOf(path)
	grows := n.kind.grows
	if _, hasRows := n.Data(); grows == "" || grows == "rows" && !hasRows {
		e.refuse(at, `a %s has no text, rows, items or children to add to; use "set" with any of %s`, n.kind.name, n.kind.fieldNames())
		return
	}
	if file, ok := n.File(); ok {
		e.refuse(at, "this %s follows the file %q; append to the file instead", n.kind.name, clip(file.Path))
		return
	}
	if wrapped := membersOf(list); list.IsObject() && len(wrapped) == 1 && wrapped[0].name == grows && wrapped[0].value.IsArray() {
		e.repair(at, "took the list out of %q", grows)
		list = wrapped[0].value
	}
	if n.kind.join != nil {
		e.appendText(at, path, list)
		return
	}
	if grows != "children" {
		if added := e.reread(at, n, []member{{grows, list}}, nil); added != nil {
			e.commit(path, edit{Append: map[string]json.RawMessage{grows: added.list(grows)}})
		}
		return
	}
	children := n.kind.fields[slices.IndexFunc(n.kind.fields, func(f field) bool { return f.name == grows })]
	added, _ := children.shape.read(e.reader, at, list).([]*Node)
	if changed := e.reread(at, n, nil, added); changed != nil && len(added) > 0 {
		e.giveKeys(added, nil)
		appended := map[string]json.RawMessage{grows: (&Node{children: added}).list(grows)}
		e.commit(path, edit{Set: differences(n, changed), Append: appended})
	}
}

// appendText adds to a text as it is, since a repair that suits a whole text may not suit a piece of one.
func (e *editor) appendText(at string, path []*Node, given gjson.Result) {
	n := lastOf(path)
	read := n.kind.piece
	if read == nil {
		read = readItem
	}
	var pieces []string
	for i, piece := range given.Array() {
		if text, ok := read(e.reader, index(at, i), piece).(string); ok {
			pieces = append(pieces, text)
		}
	}
	added := n.kind.join(n.text(n.kind.grows), pieces, given.IsArray())
	e.commit(path, edit{Append: map[string]json.RawMessage{n.kind.grows: jsonx.Marshal(added)}})
}

// reread reads n with some fields given anew and some children added, and returns nil if that is refused.
// The children that n keeps are not read again.
func (e *editor) reread(at string, n *Node, given []member, added []*Node) *Node {
	k := n.kind
	defer e.enter(k)()
	o := object{"type": k.name, "id": n.fields["id"].Value()}
	sources, _ := match(k.fields, given)
	gives := func(name string) bool {
		i := slices.IndexFunc(k.fields, func(f field) bool { return f.name == name })
		return i >= 0 && sources[i] != nil && !isNull(*sources[i])
	}
	for i, f := range k.fields {
		switch {
		case sources[i] != nil || slices.ContainsFunc(strings.Fields(f.rival), gives):
		case f.name == k.holder:
			if o[f.name] = json.RawMessage(n.fields[f.name].Raw); n.children != nil {
				o["children"] = n.children
			}
		case f.name == "children":
			o[f.name] = slices.Concat(n.children, added)
		case f.name == "rows" && n.rows != nil:
			given = append(given, member{f.name, n.namedRows()})
		case n.fields[f.name].Exists():
			given = append(given, member{f.name, n.fields[f.name]})
		}
	}
	dir := n.text(dirField)
	if gives(k.path) || gives("sources") || dir == "" && n.text(k.path) == "" {
		dir = e.dir
	}
	if !e.record(at, &k.record, slices.DeleteFunc(given, isNull), o) {
		return nil
	}
	return newNode(k, o, dir)
}

func isNull(m member) bool { return m.value.Type == gjson.Null }

// namedRows returns the rows as a model sends them, so that cells follow their columns when those change.
func (n *Node) namedRows() gjson.Result {
	var names []json.RawMessage
	for _, column := range n.fields["columns"].ForEach {
		names = append(names, jsonx.Marshal(column.Get("key").Str))
	}
	var rows []string
	for _, row := range gjson.Parse(n.rows.String()).ForEach {
		var out []byte
		for i, cell := range row.Array() {
			out = append(append(append(append(out, "{,"[min(i, 1)]), names[i]...), ':'), cell.Raw...)
		}
		rows = append(rows, string(out)+"}")
	}
	return gjson.Parse(jsonList(rows))
}

// differences returns the fields, but for key, children and rows, in which changed departs from n.
func differences(n, changed *Node) map[string]json.RawMessage {
	set := map[string]json.RawMessage{}
	for _, fields := range []members{n.fields, changed.fields} {
		for name := range fields {
			if value := changed.fields[name]; name != "key" && !sameValue(value, n.fields[name]) {
				set[name] = json.RawMessage(cmp.Or(rawOf(value), "null"))
			}
		}
	}
	return set
}

// list returns the JSON of the node's children, rows or another list.
func (n *Node) list(name string) json.RawMessage {
	var out strings.Builder
	switch {
	case name == "children" && n.children != nil:
		encodeNodes(&out, n.children)
	case name == "rows" && n.rows != nil:
		out.WriteString(n.rows.String())
	default:
		out.WriteString(cmp.Or(n.fields[name].Raw, "null"))
	}
	return json.RawMessage(out.String())
}

// giveKeys keys new components, which may inherit the keys of those that they replace and no others.
func (e *editor) giveKeys(added, replaced []*Node) {
	k := newKeyer(replaced...)
	for n := range e.root.all {
		k.taken[n.Key()] = true
	}
	for _, root := range replaced {
		for n := range root.all {
			delete(k.taken, n.Key())
		}
	}
	k.assign(added...)
}
