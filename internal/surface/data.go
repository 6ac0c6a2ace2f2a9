package surface

import (
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// Data is what a table or chart says about its rows.
type Data struct {
	// Key is empty if it comes from a [Draw].
	Key, ID, Type, Title string
	Source               Source
	// Columns may be empty if there is a source, and then stand for all of the file's.
	Columns []Column
	// Sort is the key of the column by which a table starts out sorted, if any.
	Sort string
	// Acts is set for a table whose rows the user can select or act on.
	Acts bool
	// Chart is set for a chart.
	Chart *Chart

	rows *rowList
}

// A Source is a file, and the options for reading it. Its path is empty if the rows are inline.
type Source struct {
	Path, Delimiter, Decimal, DateOrder, Encoding string
	// HeaderRow is 0 if it was left out, and -1 if the file has no header.
	HeaderRow int
}

// A Column is one that a table shows.
type Column struct{ Key, Label string }

// A Chart is what a chart plots.
type Chart struct {
	Kind, X           string
	Y                 []string
	Series, Aggregate string
}

// RowsSince returns the inline rows that were appended to those of earlier, as a JSON array of arrays in the
// order of the columns. It reports false if the rows did not come about in that way.
func (d Data) RowsSince(earlier Data) (rows string, ok bool) {
	return d.rows.since(earlier.rows)
}

// Data returns t's tables and charts, in document order.
func (t Tree) Data() (all []Data) {
	for n := range t.nodes().all {
		if typ := n.fields["type"].Str; typ == "table" || typ == "chart" {
			all = append(all, n.data())
		}
	}
	return all
}

// Data returns what only a look at the rows can check: the call's charts, and its tables that have a source.
func (d *Draw) Data() (all []Data) {
	var descend func(object)
	descend = func(o object) {
		if o["type"] == "chart" || o["type"] == "table" && o["source"] != nil {
			all = append(all, parseNode(gjson.ParseBytes(jsonx.Marshal(o))).data())
		}
		for _, child := range o.list("children") {
			descend(child)
		}
	}
	descend(d.root)
	return all
}

func (n *node) data() Data {
	text := func(name string) string { return n.fields[name].Str }
	d := Data{
		Key: n.key(), ID: text("id"), Type: text("type"), Title: text("title"), rows: n.rows,
		Source: Source{text("source"), text("delimiter"), text("decimal"), text("date_order"), text("encoding"), int(n.fields["header_row"].Int())},
		Sort:   n.fields["sort"].Get("key").Str,
		Acts:   n.fields["selectable"].Bool() || n.fields["row_actions"].Exists(),
	}
	if n.fields["header_row"].Raw == "0" {
		d.Source.HeaderRow = -1
	}
	for _, c := range n.fields["columns"].ForEach {
		d.Columns = append(d.Columns, Column{c.Get("key").Str, c.Get("label").Str})
	}
	if d.Type == "chart" {
		d.Chart = &Chart{Kind: text("kind"), X: text("x"), Series: text("series"), Aggregate: text("aggregate")}
		for _, y := range n.fields["y"].ForEach {
			d.Chart.Y = append(d.Chart.Y, y.Str)
		}
	}
	return d
}
