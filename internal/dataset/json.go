package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/jsonx"
)

// jsonRows is the syntax of rows that are JSON: objects by their keys, arrays by position, and anything else
// as the first cell. The keys of an object inside a row are columns too, beside the one for the object itself.
type jsonRows struct {
	// columns is replaced, never changed, so that an export can go on using it.
	columns map[jsonKey]jsonColumn
	nested  bool
}

// A jsonKey is a key of the object in a column, or of the row itself.
type jsonKey struct {
	parent int
	name   string
}

// wholeRow is the parent of a row's own keys.
const wholeRow = -1

type jsonColumn struct {
	position int
	hasKeys  bool
}

// each visits a row's values until visit returns false.
func (j jsonRows) each(row string, visit func(column int, value gjson.Result) bool) {
	switch v := gjson.Parse(row); {
	case v.IsObject():
		j.eachKey(v, wholeRow, visit)
	case v.IsArray():
		v.ForEach(func(position, value gjson.Result) bool { return visit(int(position.Num), value) })
	default:
		visit(0, v)
	}
}

func (j jsonRows) eachKey(object gjson.Result, parent int, visit func(int, gjson.Result) bool) bool {
	more := true
	object.ForEach(func(key, value gjson.Result) bool {
		if c, ok := j.columns[jsonKey{parent, key.Str}]; ok {
			more = visit(c.position, value) && (!c.hasKeys || !value.IsObject() || j.eachKey(value, c.position, visit))
		}
		return more
	})
	return more
}

// record keeps a row's nesting.
func (j jsonRows) record(row string) json.RawMessage {
	if !j.nested || row[0] != '{' {
		return nil
	}
	return jsonx.Marshal(json.RawMessage(row))
}

func (j jsonRows) cell(row string, column int) (cell string) {
	j.each(row, func(i int, value gjson.Result) bool {
		if i == column {
			cell = jsonText(value)
		}
		return i != column
	})
	return cell
}

func (j jsonRows) split(row string, cells []string) {
	clear(cells)
	j.each(row, func(i int, value gjson.Result) bool {
		if i < len(cells) {
			cells[i] = jsonText(value)
		}
		return true
	})
}

// jsonText shows a value as inline tables do: a flat list joined by commas, and other structures as JSON.
func jsonText(v gjson.Result) string {
	switch v.Type {
	case gjson.Null:
		return ""
	case gjson.String:
		return v.Str
	case gjson.JSON:
		if v.IsObject() && strings.IndexByte(v.Raw, ' ') < 0 && strings.IndexByte(v.Raw, '\n') < 0 {
			return v.Raw
		}
		items := v.Array()
		if !v.IsArray() || slices.ContainsFunc(items, func(item gjson.Result) bool { return item.Type == gjson.JSON }) {
			return v.Get("@ugly").Raw
		}
		words := make([]string, len(items))
		for i, item := range items {
			words[i] = jsonText(item)
		}
		return strings.Join(words, ", ")
	}
	return v.Raw
}

// isLoneObject reports whether a table's only row is an object with a list of lists or objects in it.
func (t *Table) isLoneObject() (nested bool) {
	if rows, ok := t.syntax.(jsonRows); ok && len(t.rows) == 1 && t.rows[0][0] == '{' {
		rows.each(t.rows[0], func(_ int, v gjson.Result) bool {
			nested = v.IsArray() && v.Get("0").Type == gjson.JSON
			return !nested
		})
	}
	return nested
}

// quoteNonFinite makes JSON of what Python writes, by putting quotes around NaN and Infinity.
func quoteNonFinite(text string) string {
	if !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return text
	}
	var out strings.Builder
	copied, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case !inString && (c == 'N' || c == 'I' || c == '-'):
			for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
				if strings.HasPrefix(text[i:], word) {
					out.WriteString(text[copied:i])
					out.WriteString(`"` + word + `"`)
					copied, i = i+len(word), i+len(word)-1
				}
			}
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

func isJSON(text string) bool { return json.Valid([]byte(quoteNonFinite(text))) }

// A jsonReader adds the values of a JSON or JSON Lines file to its table.
type jsonReader struct {
	table *Table
	rows  jsonRows
	// line counts the lines that were read, and skipped those that were not JSON.
	line, skipped int
	// keys has what each column has held.
	keys map[int]*keyUse
}

// A keyUse decides whether a key's column is shown, or those of the keys inside it.
type keyUse struct {
	key   jsonKey
	depth int
	// plain is set once it has had a value other than an object.
	plain bool
	inner []int
	// closed is set if its objects are maps, with too many keys for columns.
	closed bool
}

// Keys become columns down to maxDepth, and while an object has had no more than maxInnerKeys.
const (
	maxDepth     = 5
	maxInnerKeys = 100
)

func newJSONReader(t *Table) *jsonReader { return &jsonReader{table: t, keys: map[int]*keyUse{}} }

// isJSONLines reports whether a text has a row on each line, and is not one document.
func isJSONLines(extension, text string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	second, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	if second == "" {
		return strings.HasPrefix(first, "{") && isJSON(first) &&
			(extension == ".jsonl" || extension == ".ndjson" || rowsIn(quoteNonFinite(first)).list == "")
	}
	if object, ok := strings.CutSuffix(strings.TrimSpace(first), ","); ok && strings.HasPrefix(object, "{") && isJSON(object) {
		return true
	}
	// The first line may be a comment, or have been cut by a log's rotation.
	whole := func(line string) bool { return strings.IndexAny(line, "{[") == 0 && isJSON(line) }
	// A document under a comment or in a code fence is not one row.
	if extension == ".json" && !whole(first) && gjson.Get(second, "0").IsObject() {
		return false
	}
	return whole(first) || !strings.HasSuffix(strings.TrimSpace(first), "[") && whole(second) && !isJSON(text)
}

func (r *jsonReader) read(text string, _ bool) (tail string, taken bool, err error) {
	for text != "" {
		line, rest, ended := strings.Cut(text, "\n")
		row := strings.TrimSuffix(strings.TrimSpace(line), ",")
		switch {
		case row == "":
			if !ended {
				return text, false, nil
			}
		case isJSON(row):
			if err := r.add(quoteNonFinite(row)); err != nil || !ended {
				return text, true, err
			}
		case !ended:
			r.table.unfinished = fmt.Sprintf("The last line, %q, is not whole JSON", excerpt.Start(row, 40))
			return text, false, nil
		default:
			if r.skipped++; r.skipped == 1 {
				r.table.warnings.note("Lines that are not JSON are left out. The first is line %d: %q.", r.line+1, excerpt.Start(row, 40))
			}
		}
		r.line++
		text = rest
	}
	return "", false, nil
}

// readDocument reads an array, an object that holds rows, or values that follow each other.
func (r *jsonReader) readDocument(text string) error {
	text = quoteNonFinite(text)
	if found := rowsIn(text); found.list != "" {
		if text = found.list; found.note != "" {
			r.table.warnings.note("%s", found.note)
		}
		if found.hasHeader {
			r.table.opts.HeaderRow = 1
		}
	}
	dec := json.NewDecoder(strings.NewReader(text))
	array := strings.HasPrefix(strings.TrimSpace(text), "[")
	if array {
		_, _ = dec.Token() // the bracket is there
	}
	var err error
	for err == nil && dec.More() {
		var value json.RawMessage
		if err = dec.Decode(&value); err == nil {
			end := int(dec.InputOffset())
			if err := r.add(text[end-len(value) : end]); err != nil {
				return err
			}
		}
	}
	if err == nil && array {
		_, err = dec.Token()
	}
	rest := text[dec.InputOffset():]
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		r.table.unfinished = "The JSON stops before its end"
	case err != nil || strings.TrimSpace(rest) != "":
		rest = strings.TrimLeft(rest, ", \t\r\n")
		return fmt.Errorf("the JSON is not valid from line %d, at %q: %w",
			strings.Count(text[:len(text)-len(rest)], "\n")+1, excerpt.Start(rest, 40), cmp.Or(err, errors.New("text follows the end")))
	}
	return nil
}

func (r *jsonReader) add(row string) error {
	t, v := r.table, gjson.Parse(row)
	switch {
	case v.IsObject():
		if err := r.addKeys(v, wholeRow); err != nil {
			return err
		}
	case v.IsArray():
		cells := v.Array()
		header := len(t.columns) == 0 && t.opts.HeaderRow != NoHeader &&
			(t.opts.HeaderRow > 0 || !slices.ContainsFunc(cells, func(v gjson.Result) bool { return v.Type != gjson.String }))
		for i := len(t.columns); i < len(cells); i++ {
			name := ""
			if header {
				name = jsonText(cells[i])
			}
			if err := t.addColumn(name); err != nil {
				return err
			}
		}
		if header {
			return nil
		}
	case v.Type == gjson.Null:
		return nil
	case len(t.columns) == 0:
		if _, err := r.addKey(jsonKey{wholeRow, "value"}); err != nil {
			return err
		}
	}
	if len(t.columns) == 0 {
		return nil
	}
	return t.addRow(row)
}

func (r *jsonReader) addKeys(object gjson.Result, parent int) (err error) {
	object.ForEach(func(key, value gjson.Result) bool {
		c, known := r.rows.columns[jsonKey{parent, key.Str}]
		use := r.keys[c.position]
		if !known {
			c.position = len(r.table.columns)
			if use, err = r.addKey(jsonKey{parent, key.Str}); use == nil {
				return false
			}
		}
		switch {
		case value.IsObject() && use.depth < maxDepth && !use.closed:
			err = r.addKeys(value, c.position)
		case value.Type != gjson.Null && !use.plain:
			use.plain = true
			r.show(c.position)
		}
		return err == nil
	})
	return err
}

// addKey returns nil if the key gets no column.
func (r *jsonReader) addKey(key jsonKey) (*keyUse, error) {
	t, use, name := r.table, &keyUse{key: key, depth: 1}, key.name
	columns := map[jsonKey]jsonColumn{key: {position: len(t.columns)}}
	maps.Copy(columns, r.rows.columns)
	if parent := r.keys[key.parent]; parent != nil {
		defer r.show(key.parent)
		if len(parent.inner) == maxInnerKeys || len(t.columns) >= MaxColumns/2 {
			parent.closed = true
			return nil, nil
		}
		use.depth, name, parent.inner = parent.depth+1, t.columns[key.parent].name+"."+name, append(parent.inner, len(t.columns))
		columns[parent.key], r.rows.nested = jsonColumn{key.parent, true}, true
	}
	if err := t.addColumn(name); err != nil {
		return nil, err
	}
	r.keys[len(t.columns)-1], r.rows.columns = use, columns
	t.syntax = r.rows
	return use, nil
}

// show decides anew whether a column and those inside it are shown.
func (r *jsonReader) show(column int) {
	use := r.keys[column]
	hidden := len(use.inner) > 0 && !use.plain && !use.closed
	for above := r.keys[use.key.parent]; above != nil; above = r.keys[above.key.parent] {
		hidden = hidden || above.closed
	}
	r.table.columns[column].hidden = hidden
	for _, inner := range use.inner {
		r.show(inner)
	}
}
