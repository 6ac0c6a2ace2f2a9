package surface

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
	return n.kind.data(n), true
}

func dataOf(n *Node) Data {
	text := n.text
	d := Data{
		Key: n.Key(), ID: text("id"), Type: text("type"), Title: text("title"), rows: n.rows,
		Source: sourceOf(n.fields, text(dirField)),
		Sort:   n.fields["sort"].Get("key").Str,
		Acts:   n.fields["selectable"].Bool() || n.fields["row_actions"].Exists(),
	}
	for _, c := range n.fields["columns"].ForEach {
		d.Columns = append(d.Columns, Column{c.Get("key").Str, c.Get("label").Str})
	}
	return d
}
