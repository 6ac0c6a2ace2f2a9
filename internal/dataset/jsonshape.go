package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
)

// foundRows are the rows that a JSON object holds.
type foundRows struct {
	// list is a JSON array, or "" if there are none.
	list      string
	hasHeader bool
	note      string
}

// A member is a key of an object, with its value.
type member struct{ key, value gjson.Result }

type members []member

func membersOf(object gjson.Result) (all members) {
	for key, value := range object.ForEach {
		all = append(all, member{key, value})
	}
	return all
}

func (ms members) every(is func(gjson.Result) bool) bool {
	return len(ms) > 0 && !slices.ContainsFunc(ms, func(m member) bool { return !is(m.value) })
}

func isListOfObjects(v gjson.Result) bool { return v.IsArray() && v.Get("0").IsObject() }

// rowsIn finds the rows in a document that is an object, if only one of its parts can be them.
func rowsIn(text string) foundRows {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !isJSON(text) {
		return foundRows{}
	}
	level := members{{value: gjson.Parse(text)}}
	for depth := range 3 { // as deep as {"data": {"issues": {"nodes": [...]}}}
		var found []foundRows
		var inner members
		for _, object := range level {
			all := membersOf(object.value)
			if rows := reshape(object.value, all); rows.list != "" {
				if depth > 0 {
					rows.note = fmt.Sprintf("The rows are those under %q, and the rest of the file is left out.", excerpt.Start(object.key.Str, 60))
				}
				found = append(found, rows)
				continue
			}
			for _, m := range all {
				if m.value.IsObject() {
					inner = append(inner, m)
				} else if isListOfObjects(m.value) {
					found = append(found, foundRows{list: m.value.Raw})
				}
			}
		}
		if len(found) == 1 {
			return found[0]
		} else if len(found) > 1 {
			break
		}
		level = inner
	}
	return foundRows{}
}

// reshape makes rows of an object that is a table in another shape.
func reshape(object gjson.Result, all members) foundRows {
	var rows []string
	switch {
	case all.every(gjson.Result.IsObject) && isByColumns(all):
		rows = fromColumns(all)
	case len(all) > 1 && all.every(gjson.Result.IsObject):
		rows = fromRecords(all)
	case len(all) > 1 && all.every(isListOfObjects):
		var records members
		for _, m := range all {
			for _, record := range m.value.ForEach {
				records = append(records, member{m.key, record})
			}
		}
		rows = fromRecords(records)
	default:
		if rows = underHeader(object); rows != nil {
			return foundRows{list: "[" + strings.Join(rows, ",") + "]", hasHeader: true}
		} else if all.every(gjson.Result.IsArray) {
			rows = fromLists(all)
		}
	}
	if rows == nil {
		return foundRows{}
	}
	return foundRows{list: "[" + strings.Join(rows, ",") + "]"}
}

// underHeader reads {"columns": ["a", "b"], "data": [[1, 2]]}, as pandas and many databases write it.
func underHeader(object gjson.Result) (rows []string) {
	header := object.Get("columns")
	if !header.IsArray() {
		return nil
	} else if header.Get("0").IsObject() {
		header = header.Get("#.name")
	}
	for _, key := range []string{"data", "rows", "values"} {
		if list := object.Get(key); list.IsArray() && list.Get("0").IsArray() {
			index := object.Get("index").Array()
			if countsUp(index) {
				index = nil
			} else {
				header.Raw = prepend(`"index"`, header.Raw)
			}
			rows = append(rows, header.Raw)
			for i, row := range list.Array() {
				if i < len(index) && row.IsArray() {
					row.Raw = prepend(index[i].Raw, row.Raw)
				}
				rows = append(rows, row.Raw)
			}
			return rows
		}
	}
	return nil
}

// prepend puts an item or a member at the start of an array or object.
func prepend(first, into string) string {
	if len(into) < 2 {
		return "[" + first + "]"
	} else if len(strings.TrimSpace(into[1:])) > 1 {
		first += ","
	}
	return into[:1] + first + into[1:]
}

// countsUp reports whether labels only number their rows from 0.
func countsUp(labels []gjson.Result) bool {
	for i, label := range labels {
		if label.String() != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// fromLists reads {"a": [1, 2], "b": [3, 4]}.
func fromLists(all members) (rows []string) {
	for i, m := range all {
		cells := m.value.Array()
		if i == 0 {
			rows = make([]string, len(cells))
		}
		if len(cells) != len(rows) || len(cells) == 0 || len(all) > MaxColumns || len(all) == 1 && cells[0].Type == gjson.JSON {
			return nil
		}
		for j, cell := range cells {
			rows[j] += "," + m.key.Raw + ":" + cell.Raw
		}
	}
	for i, row := range rows {
		rows[i] = "{" + row[1:] + "}"
	}
	return rows
}

// isByColumns reports whether an object of objects has a column in each, as pandas writes by default. The keys of a column
// are numbers or dates, or else its values are of one kind and the next column's of another.
func isByColumns(all members) bool {
	isValue := func(key gjson.Result) bool { return typeOf(key.Str) != Text }
	first := membersOf(all[0].value)
	if len(first) == 0 || len(all) > MaxColumns || first[0].value.IsObject() {
		return false
	} else if inner, outer := isValue(first[0].key) && isValue(first[len(first)-1].key), isValue(all[0].key); inner != outer {
		return inner
	}
	kinds := map[gjson.Type]bool{}
	for _, m := range all {
		cells, kind := membersOf(m.value), gjson.Null
		if len(cells) != len(first) || len(cells) < 2 {
			return false
		}
		for _, cell := range cells {
			if own := cell.value.Type; own != gjson.Null {
				if own == gjson.True {
					own = gjson.False
				}
				if kind != gjson.Null && own != kind {
					return false
				}
				kind, kinds[own] = own, true
			}
		}
	}
	return len(kinds) > 1
}

// fromColumns reads {"a": {"0": 1, "1": 2}, "b": {"0": 3, "1": 4}}.
func fromColumns(all members) (rows []string) {
	var labels []gjson.Result
	positions := map[string]int{}
	for _, m := range all {
		for label, cell := range m.value.ForEach {
			i, known := positions[label.Str]
			if !known {
				i, positions[label.Str], labels, rows = len(rows), len(rows), append(labels, label), append(rows, "")
			}
			rows[i] += "," + m.key.Raw + ":" + cell.Raw
		}
	}
	name, numbered := `"index"`, countsUp(labels)
	if slices.ContainsFunc(all, func(m member) bool { return m.key.Raw == name }) {
		name = `"(index)"`
	}
	for i, row := range rows {
		if rows[i] = "{" + row[1:] + "}"; !numbered {
			rows[i] = prepend(name+":"+labels[i].Raw, rows[i])
		}
	}
	return rows
}

// fromRecords reads {"x": {"a": 1}, "y": {"a": 2}}, if most of the objects share a key with the first.
func fromRecords(all members) (rows []string) {
	first, alike, name := all[0].value.Map(), 0, `"key"`
	for _, m := range all {
		if !m.value.IsObject() {
			return nil
		}
		shared := 0
		for key := range m.value.ForEach {
			if _, ok := first[key.Str]; ok {
				shared++
			}
			if key.Str == "key" {
				name = `"(key)"`
			}
		}
		alike += min(shared, 1)
	}
	if alike < 2 || alike*2 <= len(all) {
		return nil
	}
	for _, m := range all {
		rows = append(rows, prepend(name+":"+m.key.Raw, m.value.Raw))
	}
	return rows
}
