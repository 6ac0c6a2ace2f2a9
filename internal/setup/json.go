package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// A document is a settings file in JSON, with comments and trailing commas allowed. Its methods take a
// path of member names from the root.
type document struct {
	text
	root    hujson.Value
	receipt *receipt
	changed bool
	// tidy has empty containers pruned although another program emptied them.
	tidy bool
}

func (p *Plan) open(path string) (*document, error) {
	t, err := readText(path)
	if err != nil {
		return nil, err
	}
	return parseDocument(t, p.receipt)
}

func parseDocument(t text, r *receipt) (*document, error) {
	source := t.body
	if len(bytes.TrimSpace(source)) == 0 {
		source = []byte("{}\n")
	}
	// A comment on the last line needs the line to end.
	root, err := hujson.Parse(slices.Concat(source, []byte("\n")))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root.AfterExtra = root.AfterExtra[:len(root.AfterExtra)-1]
	if root.Value.Kind() != '{' {
		return nil, fmt.Errorf("it must hold a JSON object, not %.20s", bytes.Join(bytes.Fields(root.Pack()), []byte(" ")))
	}
	return &document{text: t, root: root, receipt: r}, nil
}

// readSetting returns a value from a settings file by its gjson path, or nothing if the file cannot be read.
func readSetting(path, setting string) gjson.Result {
	t, _ := readText(path)
	d, err := parseDocument(t, nil)
	if err != nil {
		return gjson.Result{}
	}
	return gjson.GetBytes(standard(d.root), setting)
}

func (p *Plan) editJSON(part Part, path string, change func(*document) error) bool {
	return p.edit(part, path, func(t text) ([]byte, error) {
		d, err := parseDocument(t, p.receipt)
		if err != nil {
			return nil, err
		}
		if err := change(d); err != nil || !d.changed {
			return t.body, err
		}
		body := d.root.Pack()
		if string(bytes.TrimSpace(body)) == "{}" && !p.receipt.kept(d.key(nil)) {
			return nil, nil
		}
		return body, nil
	})
}

// plain reports whether a program that writes the document anew, as agents do, would change nothing.
func (d *document) plain() bool {
	var out bytes.Buffer
	return !d.exists || !d.mark && json.Indent(&out, d.body, "", "  ") == nil && bytes.Equal(out.Bytes(), d.body)
}

func (d *document) key(path []string) string { return d.path + "#/" + strings.Join(path, "/") }

func standard(v hujson.Value) []byte {
	v = v.Clone()
	v.Standardize()
	return v.Pack()
}

func decode(data []byte) (v any) {
	_ = json.Unmarshal(data, &v) // it has been parsed before
	return v
}

// sameJSON reports whether two texts hold the same value.
func sameJSON(a, b []byte) bool { return reflect.DeepEqual(decode(a), decode(b)) }

func holds(v *hujson.Value, want any) bool { return sameJSON(standard(*v), jsonx.Marshal(want)) }

// indexOf returns the place of an object's member, or -1. Of two with one name, the last counts.
func indexOf(v *hujson.Value, name string) int {
	if o, ok := v.Value.(*hujson.Object); ok {
		for i, m := range slices.Backward(o.Members) {
			if m.Name.Value.(hujson.Literal).String() == name {
				return i
			}
		}
	}
	return -1
}

func (d *document) find(path []string) *hujson.Value { return descend(&d.root, path) }

func descend(v *hujson.Value, path []string) *hujson.Value {
	for _, name := range path {
		i := indexOf(v, name)
		if i < 0 {
			return nil
		}
		v = listOf(v).items[i].value
	}
	return v
}

func (d *document) get(path []string) any {
	if v := d.find(path); v != nil {
		return decode(standard(*v))
	}
	return nil
}

// container returns the object or array at a path that is about to get an item, and makes it if need be.
func (d *document) container(path []string, kind hujson.Kind) (*hujson.Value, error) {
	if v := d.find(path); v != nil {
		if v.Value.Kind() != kind {
			return nil, fmt.Errorf("%q must be %s", strings.Join(path, "."), map[hujson.Kind]string{'{': "an object", '[': "an array"}[kind])
		}
		if len(listOf(v).items) == 0 && len(bytes.TrimSpace(d.body)) > 0 {
			d.receipt.keep(d.key(path))
		}
		return v, nil
	}
	err := d.set(path, map[hujson.Kind]any{'{': object{}, '[': []any{}}[kind])
	return d.find(path), err
}

func (d *document) set(path []string, value any) error {
	if v := d.find(path); v != nil {
		d.replace(v, len(path), value)
		return nil
	}
	last := len(path) - 1
	parent, err := d.container(path[:last], '{')
	if err == nil {
		d.add(parent, last, path[last], value)
	}
	return err
}

func (d *document) replace(v *hujson.Value, depth int, value any) {
	if !holds(v, value) {
		v.Value, d.changed = d.format(value, strings.Repeat(d.indent(), depth)), true
	}
}

func (d *document) delete(path []string) {
	last := len(path) - 1
	if parent := d.find(path[:last]); parent != nil {
		if i := indexOf(parent, path[last]); i >= 0 {
			d.cut(parent, i)
		}
		d.prune(path[:last])
	}
}

// prune deletes a container that Easel's entries have left empty, unless it was there before them.
func (d *document) prune(path []string) {
	if len(path) == 0 || d.receipt.kept(d.key(path)) {
		return
	}
	if l := listOf(d.find(path)); l.after != nil && len(l.items) == 0 && len(bytes.TrimSpace(*l.after)) == 0 && (d.changed || d.tidy) {
		d.delete(path)
	}
}

// include makes the array at a path have a string, or not have it.
func (d *document) include(path []string, element string, wanted bool) error {
	key, i := d.key(path)+"/"+element, -1
	array := d.find(path)
	if array != nil {
		i = slices.IndexFunc(listOf(array).items, func(it item) bool { return holds(it.value, element) })
	}
	switch {
	case wanted && i < 0:
		array, err := d.container(path, '[')
		if err == nil {
			d.add(array, len(path), "", element)
		}
		return err
	case wanted && !d.receipt.existed:
		d.receipt.keep(key)
	case !wanted && i >= 0 && !d.receipt.kept(key):
		d.cut(array, i)
		d.prune(path)
	}
	return nil
}

// hook makes the groups of hooks at a path have one of ours, or none if it is nil. A new group goes last,
// since Codex remembers the user's trust in each by its place.
func (d *document) hook(path []string, matcher string, ours func(hook any) bool, hook object) error {
	if groups := d.find(path); groups != nil {
		for g, group := range listOf(groups).items {
			hooks := descend(group.value, []string{"hooks"})
			if hooks == nil {
				continue
			}
			items := listOf(hooks).items
			switch i := slices.IndexFunc(items, func(it item) bool { return ours(decode(standard(*it.value))) }); {
			case i < 0:
				continue
			case hook != nil:
				d.replace(items[i].value, len(path)+3, hook)
			case len(items) > 1:
				d.cut(hooks, i)
			default:
				d.cut(groups, g)
				d.prune(path)
			}
			return nil
		}
	}
	if hook == nil {
		return nil
	}
	groups, err := d.container(path, '[')
	if group := (object{"hooks": []any{hook}}); err == nil {
		if matcher != "" {
			group["matcher"] = matcher
		}
		d.add(groups, len(path), "", group)
	}
	return err
}
