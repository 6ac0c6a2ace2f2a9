package surface

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	componentShape = shape{typescript: "Component", hint: "component", read: (*reader).component}
	childrenShape  = listOf(shape{typescript: "Component", hint: "component", read: readChild})
	heightShape    = shape{typescript: "number", hint: "number", read: readHeight}
)

// component reads one component, or a list of them as a stack.
func (r *reader) component(at string, v gjson.Result) any {
	v, ok := r.decoded(at, v)
	switch {
	case !ok:
		return nil
	case v.IsArray():
		r.repair(at, "put a list of components in a stack")
		return r.node(at, []member{{"type", gjson.Parse(`"stack"`)}, {"children", v}})
	case v.IsObject():
		return r.node(at, membersOf(v))
	default:
		r.refuse(at, `must be a component such as {"type":"text","content":"..."}, not %s`, clip(v.Raw))
		return nil
	}
}

// readChild also takes a bare string for the text that it is.
func readChild(r *reader, at string, v gjson.Result) any {
	if v.Type == gjson.String && !looksEncoded(v.Str) {
		r.repair(at, "read a string as a text component")
		return r.node(at, []member{{"type", gjson.Parse(`"text"`)}, {"content", v}})
	}
	return r.component(at, v)
}

func (r *reader) node(at string, given []member) any {
	r.components++
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > MaxDepth {
		r.exceed("Components nest deeper than the limit of %d levels.", MaxDepth)
	}
	if r.components > MaxComponents {
		r.exceed("A surface holds at most %d components. Put long data in a table, or split the surface.", MaxComponents)
	}
	if r.exceeded != nil {
		return nil
	}

	if props, ok := takeMember(&given, "props properties"); ok {
		if fields, _ := r.decoded(join(at, props.name), props.value); fields.IsObject() {
			r.repair(at, "moved the fields out of %q", props.name)
			given = append(given, membersOf(fields)...)
		} else {
			given = append(given, props)
		}
	}
	defer r.enter(nil)()
	o := object{}
	k := r.kindOf(at, &given, o)
	if k == nil {
		return nil
	}
	r.within, o["type"] = k, k.name
	if id, ok := takeMember(&given, idField.name); ok && id.value.Raw != `""` {
		o["id"] = idField.shape.read(r, join(at, "id"), id.value)
	}
	if k.reshape != nil {
		given = k.reshape(r, at, given)
	}
	if !r.record(at, &k.record, given, o) {
		return nil
	}
	return newNode(k, o, r.dir)
}

// newNode returns the component whose fields have been read into o. A relative path in it starts from dir.
func newNode(k *kind, o object, dir string) *Node {
	n := &Node{kind: k, fields: make(members, len(o)+2)}
	for name, value := range o {
		switch raw, encoded := value.(json.RawMessage); {
		case name == "children":
			n.children = append([]*Node{}, o.children()...)
		case name == "rows":
			n.rows = newRowList(nil, gjson.ParseBytes(raw))
		case encoded:
			n.fields[name] = gjson.ParseBytes(raw)
		case value != nil:
			n.setValue(name, value)
		}
	}
	if file, ok := n.File(); dir != "" && (ok && !filepath.IsAbs(file.Path) || o["sources"] != nil || k.usesDir != nil && k.usesDir(n)) {
		n.setValue(dirField, dir)
	}
	if k.act != nil {
		n.setValue("sig", digest(k.meaning(n)))
	}
	return n
}

// takeMember removes and returns the first member that has one of the space-separated names.
func takeMember(given *[]member, names string) (member, bool) {
	i := slices.IndexFunc(*given, func(m member) bool { return among(m.name, names) })
	if i < 0 {
		return member{}, false
	}
	m := (*given)[i]
	*given = slices.Delete(*given, i, i+1)
	return m, true
}

// kindOf takes the type out of the given members, and sets in o the fields that its spelling implies.
func (r *reader) kindOf(at string, given *[]member, o object) *kind {
	m, ok := takeMember(given, "type")
	if !ok {
		return r.inferKind(at, *given)
	}
	name := fold(m.value.Str)
	for _, k := range r.kinds {
		if implied, synonym := k.synonyms[name]; synonym || name == k.name {
			if m.value.Str != k.name {
				r.repair(at, "read type %q as %q", clip(m.value.Str), k.name)
			}
			maps.Copy(o, implied)
			return k
		}
	}
	r.refuse(join(at, "type"), "%s is not one of %s", clip(m.value.Raw), strings.Join(kindNames(r.kinds), ", "))
	return nil
}

func (r *reader) inferKind(at string, given []member) *kind {
	var found []*kind
	for _, k := range r.kinds {
		if k.telltale != "" && slices.ContainsFunc(given, func(m member) bool { return m.name == k.telltale }) {
			found = append(found, k)
		}
	}
	if len(found) != 1 {
		r.refuse(at, `needs "type", one of %s`, strings.Join(kindNames(r.kinds), ", "))
		return nil
	}
	r.repair(at, "took the missing type to be %q", found[0].name)
	return found[0]
}

func readHeight(r *reader, at string, v gjson.Result) any {
	if among(v.Str, "auto") || strings.HasSuffix(v.Str, "%") || strings.HasSuffix(v.Str, "vh") || v.Raw == "0" {
		r.repair(at, "read %s as no fixed height", clip(v.Raw))
		return nil
	}
	return readNumber(r, at, v)
}

func (r *reader) clamp(at string, o object, name string, low, high float64) {
	if n, ok := o[name].(float64); ok && (n < low || n > high) {
		r.repair(join(at, name), "held to the range %g to %g", low, high)
		o[name] = min(max(n, low), high)
	}
}
