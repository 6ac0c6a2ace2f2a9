package surface

// Data is what a table, chart or metric says about its rows.
type Data struct {
	// Key is empty if it comes from a [Draw].
	Key, ID, Type, Title string
	Source               Source
	// Columns may be empty if there is a source, and then stand for all of the file's.
	Columns []Column
	// Sort is the one that it starts out with, if that has a key. Limit is 0 if there is none.
	Sort  Sort
	Limit int
	// Acts is set for a table whose rows the user can select, edit or act on.
	Acts bool
	// Chart is set for a chart, and Metric for a metric.
	Chart  *Chart
	Metric *Metric

	rows *rowList
}

// A Column is one that a table shows.
type Column struct {
	Key, Label string
	// Nested is set if the key is a path into inline rows, as user.name is.
	Editable, Nested bool
}

// A Chart is what a chart plots.
type Chart struct {
	Kind, X                         string
	Y                               []string
	Series, Aggregate, Bucket, Sort string
	Descending                      bool
	Limit                           int
	Stacked                         bool
}

// A Metric is the figure that a metric takes of its rows.
type Metric struct{ Y, Aggregate string }

// A RowsID is the same for inline rows and for all that come of appending to them.
type RowsID struct{ first *rowList }

// RowsID names the inline rows.
func (d Data) RowsID() RowsID {
	if d.rows == nil {
		return RowsID{}
	}
	return RowsID{d.rows.first}
}

// RowsSize returns the bytes that the inline rows take.
func (d Data) RowsSize() int {
	if d.rows == nil {
		return 0
	}
	return d.rows.size
}

// RowsSince returns the inline rows that were appended to those of earlier, as a JSON array of arrays in the
// order of the columns. It reports false if the rows did not come about in that way.
func (d Data) RowsSince(earlier Data) (rows string, ok bool) {
	return d.rows.since(earlier.rows)
}

// Data returns t's components that have rows, in document order.
func (t Tree) Data() (all []Data) {
	for n := range t.root.all {
		if d, ok := n.Data(); ok {
			all = append(all, d)
		}
	}
	return all
}

// Data returns what the component says about its rows, if it shows any.
func (n *Node) Data() (Data, bool) {
	if n == nil || n.kind.data == nil {
		return Data{}, false
	}
	d := n.kind.data(n)
	return d, d.Type != ""
}

func dataOf(n *Node) Data {
	text := n.text
	d := Data{
		Key: n.Key(), ID: text("id"), Type: text("type"), Title: text("title"), rows: n.rows,
		Source: sourceOf(n.fields, text(dirField)),
		Sort:   Sort{n.fields["sort"].Get("key").Str, n.fields["sort"].Get("descending").Bool()},
		Limit:  int(n.fields["limit"].Int()),
		Acts:   n.fields["selectable"].Bool() || n.fields["row_actions"].Exists(),
	}
	for _, c := range n.fields["columns"].ForEach {
		column := Column{c.Get("key").Str, c.Get("label").Str, c.Get("editable").Bool(), c.Get("nested").Bool()}
		d.Columns, d.Acts = append(d.Columns, column), d.Acts || column.Editable
	}
	return d
}
