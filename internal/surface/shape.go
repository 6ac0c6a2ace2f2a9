package surface

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
)

// A shape is what a field may hold.
type shape struct {
	// read returns the canonical value, or nil if it refused v or v means "left out".
	read func(r *reader, at string, v gjson.Result) any
	// hint shows the shape in the index. Plain text needs none. detail shows all of it, if the hint does not.
	hint, detail string
	// typescript is the canonical value's type.
	typescript string
}

func (s shape) expected() string { return cmp.Or(s.hint, "string") }

func (s shape) detailed() string { return cmp.Or(s.detail, s.expected()) }

var (
	textShape   = shape{typescript: "string", read: readText}
	nameShape   = shape{typescript: "string", read: readName}
	numberShape = shape{typescript: "number", hint: "number", read: readNumber}
	boolShape   = shape{typescript: "boolean", hint: "bool", read: readBool}
	jsonShape   = shape{typescript: "unknown", hint: "object", read: readJSON}
)

// hinted returns s with a shorter hint.
func hinted(s shape, hint string) shape {
	s.hint, s.detail = hint, s.detailed()
	return s
}

func isScalar(v gjson.Result) bool { return v.Type != gjson.JSON && v.Type != gjson.Null }

// scalarText is a string's content, or a number or boolean as it was written.
func scalarText(v gjson.Result) string {
	if v.Type == gjson.String {
		return v.Str
	}
	return v.Raw
}

func readText(r *reader, at string, v gjson.Result) any {
	if !isScalar(v) {
		r.refuse(at, "must be a string, not %s", clip(v.Raw))
		return nil
	}
	if v.Type != gjson.String {
		r.repair(at, "read a number or boolean as text")
	}
	return scalarText(v)
}

const maxNameLength = 200

// readName reads an id or an action. These stand on the first line of messages, so they hold no line
// break with which to fake a second message.
func readName(r *reader, at string, v gjson.Result) any {
	name, ok := readText(r, at, v).(string)
	if !ok {
		return nil
	}
	if !validName(name) {
		r.refuse(at, "%q must be one line of 1 to %d characters, such as \"export_csv\"", clip(name), maxNameLength)
		return nil
	}
	return name
}

func validName(name string) bool {
	breaks := func(c rune) bool { return unicode.In(c, unicode.Cc, unicode.Zl, unicode.Zp) }
	return strings.TrimSpace(name) != "" && utf8.RuneCountInString(name) <= maxNameLength &&
		!strings.ContainsFunc(name, breaks)
}

var unit = lazy.Regexp(`(?i)\s*(%|px|fr)?\s*$`)

func readNumber(r *reader, at string, v gjson.Result) any {
	text := scalarText(v)
	if v.Type == gjson.String {
		text = strings.TrimSpace(unit().ReplaceAllString(text, ""))
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		r.refuse(at, "must be a number, not %s", clip(v.Raw))
		return nil
	}
	if v.Type == gjson.String {
		r.repair(at, "read a string as a number")
	}
	return n
}

func readBool(r *reader, at string, v gjson.Result) any {
	yes := among(scalarText(v), "true yes on 1")
	if !yes && !among(scalarText(v), "false no off 0") {
		r.refuse(at, "must be true or false, not %s", clip(v.Raw))
		return nil
	}
	if !v.IsBool() {
		r.repair(at, "read %s as %t", v.Raw, yes)
	}
	return yes
}

func readJSON(r *reader, at string, v gjson.Result) any {
	// Any string is a fine context, so only one that is plainly JSON is taken for a slip.
	if v.Type == gjson.String && looksEncoded(v.Str) && json.Valid([]byte(v.Str)) {
		v, _ = r.decoded(at, v)
	}
	if jsonx.Depth(v.Raw) > MaxDepth {
		r.exceed("%s nests deeper than the limit of %d levels.", at, MaxDepth)
		return nil
	}
	return jsonx.Compact(v.Raw)
}

// oneOf is a choice of words. Each choice is its canonical word, followed by its synonyms.
func oneOf(choices ...string) shape {
	words := make([]string, len(choices))
	for i, c := range choices {
		words[i], _, _ = strings.Cut(c, " ")
	}
	return shape{
		hint:       strings.Join(words, "|"),
		typescript: `"` + strings.Join(words, `" | "`) + `"`,
		read: func(r *reader, at string, v gjson.Result) any {
			if v.Type == gjson.String && v.Str == "" {
				return nil
			}
			for i, word := range words {
				if v.Str == word {
					return word
				}
				if among(v.Str, choices[i]) {
					r.repair(at, "read %q as %q", clip(v.Str), word)
					return word
				}
			}
			r.refuse(at, "%s is not one of %s", clip(v.Raw), strings.Join(words, ", "))
			return nil
		},
	}
}

// listOf is a list of one shape. Its value is a []object or a []*Node if the elements are of that type.
func listOf(element shape) shape {
	return shape{
		hint:       "[" + element.expected() + "]",
		detail:     "[" + element.detailed() + "]",
		typescript: element.typescript + "[]",
		read: func(r *reader, at string, v gjson.Result) any {
			values, objects, nodes := []any{}, []object{}, []*Node{}
			r.each(at, v, func(i int, item gjson.Result) {
				switch value := element.read(r, index(at, i), item).(type) {
				case nil:
				case object:
					objects = append(objects, value)
				case *Node:
					nodes = append(nodes, value)
				default:
					values = append(values, value)
				}
			})
			if len(nodes) > 0 {
				return nodes
			}
			if len(objects) > 0 {
				return objects
			}
			return values
		},
	}
}

// each visits a list's elements. It takes the list as a JSON string too, and a lone element as a list of one.
func (r *reader) each(at string, v gjson.Result, visit func(i int, item gjson.Result)) {
	v, ok := r.decoded(at, v)
	if !ok {
		return
	}
	if !v.IsArray() {
		r.repair(at, "put a single value in a list")
		visit(0, v)
		return
	}
	i := 0
	v.ForEach(func(_, item gjson.Result) bool {
		if item.Type == gjson.Null {
			r.repair(at, "skipped a null")
		} else {
			visit(i, item)
		}
		i++
		return r.exceeded == nil
	})
}

func recordOf(rec *record) shape {
	return shape{
		hint:       rec.describe(false),
		detail:     rec.describe(true),
		typescript: rec.name,
		read: func(r *reader, at string, v gjson.Result) any {
			v, ok := r.decoded(at, v)
			var given []member
			switch {
			case !ok:
				return nil
			case v.IsObject():
				given = membersOf(v)
			case v.IsArray():
				r.refuse(at, "must be an object with %s, not a list", rec.fieldNames())
				return nil
			default:
				given = []member{{rec.shorthand, v}}
			}
			if o := (object{}); r.record(at, rec, given, o) {
				return o
			}
			return nil
		},
	}
}

// labelBy completes a record that has a name and a label, each of which can stand in for the other.
func labelBy(name string) func(*reader, string, object) {
	return func(r *reader, at string, o object) {
		switch {
		case o[name] == nil && o.text("label") == "":
			r.refuse(at, "needs %q", name)
		case o[name] == nil:
			r.repair(at, "took the missing %s from the label", name)
			o[name] = o["label"]
		case o["label"] == nil:
			o["label"] = o[name]
		}
	}
}

// namedListOf is a list of records that also takes them as one object of names and labels.
func namedListOf(rec *record) shape {
	list := listOf(recordOf(rec))
	read := list.read
	list.read = func(r *reader, at string, v gjson.Result) any {
		v, ok := r.decoded(at, v)
		if !ok {
			return nil
		}
		if !v.IsObject() {
			return read(r, at, v)
		}
		given := membersOf(v)
		if _, unknown := match(rec.fields, given); len(unknown) == 0 || v.Get(rec.shorthand).Exists() {
			return read(r, at, v)
		}
		r.repair(at, "read an object as a list of {%s, label}", rec.shorthand)
		objects := []object{}
		for i, m := range given {
			name := gjson.Result{Type: gjson.String, Str: m.name}
			if o := (object{}); r.record(index(at, i), rec, []member{{rec.shorthand, name}, {"label", m.value}}, o) {
				objects = append(objects, o)
			}
		}
		return objects
	}
	return list
}
