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
)

// jsonRows is the syntax of rows that are JSON: objects by their keys, arrays by position, and anything else
// as the first cell.
type jsonRows struct {
	// columns gives each key's position. It is replaced, never changed, so that an export can go on using it.
	columns map[string]int
}

func (j jsonRows) each(row string, visit func(column int, value gjson.Result) bool) {
	v := gjson.Parse(row)
	if v.Type != gjson.JSON {
		visit(0, v)
		return
	}
	position := -1
	v.ForEach(func(key, value gjson.Result) bool {
		if position++; row[0] == '{' {
			return visit(j.columns[key.Str], value)
		}
		return visit(position, value)
	})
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

// isLoneObject reports whether a table's only row is an object with lists or objects in it.
func (t *Table) isLoneObject() (nested bool) {
	if rows, ok := t.syntax.(jsonRows); ok && len(t.rows) == 1 && t.rows[0][0] == '{' {
		rows.each(t.rows[0], func(_ int, v gjson.Result) bool {
			nested = v.Type == gjson.JSON
			return !nested
		})
	}
	return nested
}

// finite returns the text with numbers of the same length in place of NaN and Infinity, which Python
// writes. It is for finding where values end: the rows keep their own text.
func finite(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "NaN", "0.0"), "Infinity", "0.000000")
}

func isJSON(text string) bool { return json.Valid([]byte(finite(text))) }

// A jsonReader adds the values of a JSON or JSON Lines file to its table.
type jsonReader struct {
	table *Table
	rows  jsonRows
	// line counts the lines that were read, and skipped those that were not JSON.
	line, skipped int
}

// isJSONLines reports whether a text has a row on each line, and is not one document.
func isJSONLines(name, text string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	second, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	if second == "" {
		return strings.HasPrefix(first, "{") && isJSON(first) && (strings.HasSuffix(name, ".jsonl") || wrappedRows(first) == "")
	}
	// The first line may be a comment, or have been cut by a log's rotation.
	whole := func(line string) bool { return strings.IndexAny(line, "{[") == 0 && isJSON(line) }
	// A document under a comment or in a code fence is not one row.
	if strings.HasSuffix(name, ".json") && !whole(first) && gjson.Get(second, "0").IsObject() {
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
			if err := r.add(row); err != nil || !ended {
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

// readDocument reads an array, an object around one array of rows, or values that follow each other.
func (r *jsonReader) readDocument(text string) error {
	if rows := wrappedRows(text); rows != "" {
		text = rows
	}
	dec := json.NewDecoder(strings.NewReader(finite(text)))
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

// wrappedRows returns the list in a document such as {"items": [{...}], "total": 1}, if it has just one.
func wrappedRows(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !isJSON(text) {
		return ""
	}
	level := []gjson.Result{gjson.Parse(text)}
	for range 3 { // as deep as {"data": {"issues": {"nodes": [...]}}}
		var lists, objects []gjson.Result
		for _, object := range level {
			for _, value := range object.ForEach {
				if value.IsObject() {
					objects = append(objects, value)
				} else if value.IsArray() && value.Get("0").IsObject() {
					lists = append(lists, value)
				}
			}
		}
		if len(lists) == 1 {
			return lists[0].Raw
		} else if len(lists) > 1 {
			break
		}
		level = objects
	}
	return ""
}

func (r *jsonReader) add(row string) error {
	t, v := r.table, gjson.Parse(row)
	switch {
	case v.IsObject():
		for key := range v.ForEach {
			if err := r.addKey(key.Str); err != nil {
				return err
			}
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
		if err := r.addKey("value"); err != nil {
			return err
		}
	}
	if len(t.columns) == 0 {
		return nil
	}
	return t.addRow(row)
}

func (r *jsonReader) addKey(key string) error {
	if _, known := r.rows.columns[key]; known {
		return nil
	}
	columns := map[string]int{key: len(r.table.columns)}
	maps.Copy(columns, r.rows.columns)
	r.rows.columns = columns
	r.table.syntax = r.rows
	return r.table.addColumn(key)
}
