// Package parquet reads a Parquet file's cells as JSON, with each value in the form that its logical type means.
//
// The library trusts the sizes that a file declares, so call it only in a process whose memory is watched.
package parquet

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/easel/easel/internal/reader/cell"
)

// A File is an open Parquet file.
type File struct {
	file *parquet.File
	// leaves counts the columns of the file, and columns are those of the table.
	leaves  int
	columns []column
}

// A column is a field that is no struct. It is named by the structs around it, as in user.name.
type column struct {
	name string
	*node
}

func flatten(prefix string, n *node) (columns []column) {
	for _, child := range n.children {
		if len(child.children) > 0 && !child.repeated && !child.isList && !child.isMap {
			columns = append(columns, flatten(prefix+child.Name+".", child)...)
		} else {
			columns = append(columns, column{prefix + child.Name, child})
		}
	}
	return columns
}

// Open reads a file's schema.
func Open(r io.ReaderAt, size int64) (*File, error) {
	var end [4]byte
	if _, err := r.ReadAt(end[:], size-4); err == nil && string(end[:]) == "PARE" {
		return nil, errors.New("it is an encrypted Parquet file")
	} else if string(end[:]) != "PAR1" {
		return nil, errors.New("it is a Parquet file without its end, so it was cut short or is still being written")
	}
	file, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(1<<16))
	if err != nil {
		return nil, fmt.Errorf("it is not valid Parquet: %w", err)
	}
	b := schemaBuilder{elements: file.Metadata().Schema}
	root := b.next(nil)
	f := &File{file, root.end, flatten("", root)}
	f.readFrameTypes()
	return f, nil
}

// Names returns the names of the columns.
func (f *File) Names() (names []string) {
	for _, c := range f.columns {
		names = append(names, c.name)
	}
	return names
}

// Len returns the number of rows that the file says it has.
func (f *File) Len() (rows int64) {
	for _, group := range f.file.RowGroups() {
		rows += group.NumRows()
	}
	return rows
}

// Rows calls add with the cells of each row in some columns, as JSON. It reuses the slice, and unpacks no other column.
func (f *File) Rows(columns []int, add func(cells []string) error) error {
	a := assembler{leaves: make([][]parquet.Value, f.leaves), cells: make([]string, len(columns))}
	for _, i := range columns {
		a.columns = append(a.columns, f.columns[i].node)
	}
	for _, group := range f.file.RowGroups() {
		chosen := someColumns{RowGroup: group}
		for _, n := range a.columns {
			chosen.chunks = append(chosen.chunks, group.ColumnChunks()[n.start:n.end]...)
		}
		if len(chosen.chunks) == 0 {
			continue
		}
		if err := a.readGroup(chosen, add); err != nil {
			return err
		}
	}
	return nil
}

// someColumns is a row group without the columns that nobody wants.
type someColumns struct {
	parquet.RowGroup
	chunks []parquet.ColumnChunk
}

func (s someColumns) ColumnChunks() []parquet.ColumnChunk { return s.chunks }

// A node is a field of the schema.
type node struct {
	format.SchemaElement
	children []*node
	// The leaves below it are those from start up to end.
	start, end int
	// definition and repetition are the levels that a value has if this field is present, and if it repeats here.
	definition, repetition int
	optional, repeated     bool
	isList, isMap          bool
	appendValue            func(dst []byte, v parquet.Value) []byte
}

// A schemaBuilder makes a tree of the schema's elements, which are listed depth first.
type schemaBuilder struct {
	elements []format.SchemaElement
	leaves   int
}

func (b *schemaBuilder) next(parent *node) *node {
	n := &node{SchemaElement: b.elements[0], start: b.leaves}
	b.elements = b.elements[1:]
	if parent != nil {
		n.optional, n.repeated = n.RepetitionType.V == format.Optional, n.RepetitionType.V == format.Repeated
		n.definition, n.repetition = parent.definition, parent.repetition
	}
	if n.optional || n.repeated {
		n.definition++
	}
	if n.repeated {
		n.repetition++
	}
	for range n.NumChildren.V {
		n.children = append(n.children, b.next(n))
	}
	if parent != nil && len(n.children) == 0 && n.Type.Valid {
		n.appendValue = valueWriter(n.SchemaElement)
		b.leaves++
	}
	n.end = b.leaves
	if len(n.children) == 1 && n.children[0].repeated {
		_, isList := n.LogicalType.Value.(*format.ListType)
		_, isMap := n.LogicalType.Value.(*format.MapType)
		isMap = isMap || converted(n.SchemaElement, deprecated.Map) || converted(n.SchemaElement, deprecated.MapKeyValue)
		n.isMap = isMap && len(n.children[0].children) == 2
		n.isList = isList || converted(n.SchemaElement, deprecated.List) || isMap && !n.isMap
	}
	return n
}

// An assembler puts the values of a row's leaves together again.
type assembler struct {
	// leaves has the values that are still to be written.
	leaves  [][]parquet.Value
	columns []*node
	out     []byte
	ends    []int
	cells   []string
}

func (a *assembler) row(values parquet.Row) []string {
	for len(values) > 0 {
		leaf, n := values[0].Column(), 1
		for n < len(values) && values[n].Column() == leaf {
			n++
		}
		a.leaves[leaf], values = values[:n], values[n:]
	}
	a.out, a.ends = a.out[:0], a.ends[:0]
	for _, n := range a.columns {
		a.field(n, a.content)
		a.ends = append(a.ends, len(a.out))
	}
	text, start := string(a.out), 0
	for i, end := range a.ends {
		a.cells[i], start = text[start:end], end
	}
	return a.cells
}

func (a *assembler) readGroup(group parquet.RowGroup, add func([]string) error) error {
	rows, batch := parquet.NewRowGroupRowReader(group), make([]parquet.Row, 256)
	defer rows.Close()
	for {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			if err := add(a.row(row)); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("its Parquet data is damaged, or of a kind that Easel does not know: %w", err)
		}
	}
}

func (a *assembler) separate(i int) {
	if i > 0 {
		a.out = append(a.out, ',')
	}
}

// field writes a field that may be absent or repeated, with write for each time that it is there.
func (a *assembler) field(n *node, write func(*node)) {
	switch {
	case n.repeated:
		a.out = append(a.out, '[')
		a.repeat(n, write)
		a.out = append(a.out, ']')
	case a.skipAbsent(n):
		a.out = append(a.out, cell.Null...)
	default:
		write(n)
	}
}

func (a *assembler) repeat(n *node, write func(*node)) {
	if a.skipAbsent(n) {
		return
	}
	for i := 0; i == 0 || len(a.leaves[n.start]) > 0 && a.leaves[n.start][0].RepetitionLevel() == n.repetition; i++ {
		a.separate(i)
		write(n)
	}
}

// skipAbsent reports whether a field is not there, and then drops the placeholder that each of its leaves has.
func (a *assembler) skipAbsent(n *node) bool {
	if n.start < n.end && len(a.leaves[n.start]) > 0 && a.leaves[n.start][0].DefinitionLevel() >= n.definition {
		return false
	}
	for i, values := range a.leaves[n.start:n.end] {
		a.leaves[n.start+i] = values[min(1, len(values)):]
	}
	return true
}

func (a *assembler) content(n *node) {
	switch {
	case n.appendValue != nil:
		v := a.leaves[n.start][0]
		if a.leaves[n.start] = a.leaves[n.start][1:]; v.IsNull() {
			a.out = append(a.out, cell.Null...)
		} else {
			a.out = n.appendValue(a.out, v)
		}
	case n.isList:
		a.field(n.children[0], a.element)
	case n.isMap:
		a.out = append(a.out, '{')
		a.repeat(n.children[0], a.entry)
		a.out = append(a.out, '}')
	default:
		a.out = append(a.out, '{')
		for i, child := range n.children {
			a.separate(i)
			a.out = append(cell.AppendText(a.out, child.Name), ':')
			a.field(child, a.content)
		}
		a.out = append(a.out, '}')
	}
}

// element writes an item of a list. The rules for lists from older writers are in the format's LogicalTypes.md.
func (a *assembler) element(n *node) {
	if len(n.children) == 1 && !n.children[0].repeated && n.Name != "array" && !strings.HasSuffix(n.Name, "_tuple") {
		a.field(n.children[0], a.content)
	} else {
		a.content(n)
	}
}

func (a *assembler) entry(n *node) {
	at := len(a.out)
	if a.field(n.children[0], a.content); a.out[at] != '"' {
		a.out = cell.AppendText(a.out[:at], string(a.out[at:]))
	}
	a.out = append(a.out, ':')
	a.field(n.children[1], a.content)
}
