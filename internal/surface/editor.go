package surface

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// An editor turns changes into a patch. It reads each changed node again, with the rules of a render, from
// the fields that the change gives and those that the node had.
type editor struct {
	*reader
	root  *node
	patch Patch
}

func (e *editor) commit(path []*node, change edit) {
	change.Key = lastOf(path).key()
	if change.Remove || len(change.Set)+len(change.Append) > 0 {
		e.root, e.patch = change.apply(path), append(e.patch, change)
	}
}

func (e *editor) remove(at string, path []*node) {
	if len(path) == 1 {
		e.refuse(at, "cannot remove the root component; close the surface with close_ui")
		return
	}
	e.commit(path, edit{Remove: true})
	// The container may have fields that count on its children.
	path = e.root.pathTo("key", path[len(path)-2].key())
	if o := e.reread(at, lastOf(path), nil, nil); o != nil {
		e.commit(path, edit{Set: differences(lastOf(path), o)})
	}
}

func (e *editor) set(at string, path []*node, set gjson.Result) {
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
	var o object
	if typ, ok := takeMember(&given, "type"); ok && !among(typ.value.Str, n.kind().name) {
		o = e.replacement(at, n, append(given, typ))
	} else {
		o = e.reread(at, n, given, nil)
	}
	if o == nil {
		return
	}
	change := edit{Set: differences(n, o)}
	if rows := encodeField(o["rows"]); string(rows) != n.rows.orNull() {
		change.Set["rows"] = rows
	}
	if children := o.list("children"); len(children) != len(n.children) || slices.ContainsFunc(children, isNew) || o["type"] != n.kind().name {
		e.giveKeys(children, n.children)
		change.Set["children"] = encodeField(o["children"])
	}
	e.commit(path, change)
}

// replacement reads a component of another type, which takes the place, id and key of n and nothing else.
func (e *editor) replacement(at string, n *node, given []member) object {
	given = slices.DeleteFunc(given, isNull)
	o, _ := e.node(at, append(given, member{"id", n.fields["id"]})).(object)
	if o != nil {
		sign(o)
		o["key"] = n.key()
	}
	return o
}

func (e *editor) append(at string, path []*node, list gjson.Result) {
	n := lastOf(path)
	f := n.kind().growing()
	if f == nil {
		e.refuse(at, `a %s has no rows, items or children to add to; use "set" with any of %s`, n.kind().name, n.kind().fieldNames())
		return
	}
	if source := n.fields["source"]; source.Exists() {
		e.refuse(at, "this %s follows the file %q; append to the file instead", n.kind().name, clip(source.Str))
		return
	}
	if wrapped := membersOf(list); list.IsObject() && len(wrapped) == 1 && wrapped[0].name == f.name && wrapped[0].value.IsArray() {
		e.repair(at, "took the list out of %q", f.name)
		list = wrapped[0].value
	}
	if f.name != "children" {
		if o := e.reread(at, n, []member{{f.name, list}}, nil); o[f.name] != nil {
			e.commit(path, edit{Append: map[string]json.RawMessage{f.name: encodeField(o[f.name])}})
		}
		return
	}
	added, _ := f.shape.read(e.reader, at, list).([]object)
	if o := e.reread(at, n, nil, added); o != nil && len(added) > 0 {
		added = o.list("children")[len(n.children):]
		e.giveKeys(added, nil)
		e.commit(path, edit{Set: differences(n, o), Append: map[string]json.RawMessage{"children": encodeField(added)}})
	}
}

// rivals are the fields that say the same thing in two ways. Setting one drops the other.
var rivals = map[string]string{"rows": "source", "source": "rows", "old": "diff", "new": "diff", "diff": "new"}

// reread reads n with some fields given anew and some children added, and returns nil if that is refused.
// The children that n keeps are not read again: each stands in the result as its key and other plain fields.
func (e *editor) reread(at string, n *node, given []member, added []object) object {
	k := n.kind()
	o := object{"type": k.name, "id": n.fields["id"].Value(), "key": n.key()}
	sources, _ := match(k.fields, given)
	gives := func(name string) bool {
		i := slices.IndexFunc(k.fields, func(f field) bool { return f.name == name })
		return i >= 0 && sources[i] != nil && !isNull(*sources[i])
	}
	for i, f := range k.fields {
		switch {
		case sources[i] != nil || gives(rivals[f.name]):
		case f.name == "children":
			o[f.name] = append(standIns(n.children), added...)
		case f.name == "rows" && n.rows != nil:
			given = append(given, member{f.name, n.namedRows()})
		case n.fields[f.name].Exists():
			given = append(given, member{f.name, n.fields[f.name]})
		}
	}
	if !e.record(at, &k.record, slices.DeleteFunc(given, isNull), o) {
		return nil
	}
	sign(o)
	return o
}

func isNull(m member) bool { return m.value.Type == gjson.Null }

func isNew(o object) bool { return o["key"] == nil }

func standIns(nodes []*node) []object {
	objects := make([]object, len(nodes))
	for i, n := range nodes {
		objects[i] = object{}
		for name, value := range n.fields {
			if isScalar(value) {
				objects[i][name] = value.Value()
			}
		}
	}
	return objects
}

// namedRows returns the rows as a model sends them, so that cells follow their columns when those change.
func (n *node) namedRows() gjson.Result {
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

func (l *rowList) orNull() string {
	if l == nil {
		return "null"
	}
	return l.String()
}

// differences returns the fields, but for children and rows, in which o departs from n.
func differences(n *node, o object) map[string]json.RawMessage {
	set := map[string]json.RawMessage{}
	for name := range n.fields {
		if o[name] == nil {
			set[name] = encodeField(nil)
		}
	}
	for name, value := range o {
		if value == nil || name == "children" || name == "rows" {
			continue
		}
		if raw := encodeField(value); string(raw) != n.fields[name].Raw {
			set[name] = raw
		}
	}
	return set
}

func encodeField(value any) json.RawMessage {
	if raw, ok := value.(json.RawMessage); ok {
		return raw
	}
	return jsonx.Marshal(value)
}

// giveKeys keys new components, which may inherit the keys of those that they replace and no others.
func (e *editor) giveKeys(added []object, replaced []*node) {
	outgoing := &node{fields: members{"type": gjson.Parse(`""`)}, children: replaced}
	k := newKeyer(Tree{root: outgoing})
	for n := range e.root.all {
		k.taken[n.key()] = true
	}
	for n := range outgoing.all {
		delete(k.taken, n.key())
	}
	var nodes []keyed
	for _, o := range added {
		nodes = flatten(nodes, o)
	}
	k.assign(nodes)
}
