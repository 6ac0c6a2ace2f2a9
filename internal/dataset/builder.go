package dataset

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/easel/easel/internal/jsonx"
)

// A Field is a column of a table whose reader knows more of it than its text says.
type Field struct {
	Name string
	// Type is empty if the cells are to tell it. A cell of a Number is like -1234.50 or 1e-7, with as many digits
	// as it has, and one of a Date is in ISO 8601. Other cells are allowed, and sort last.
	Type Type
	// JSON is set if the cells are JSON, such as true or [1,2], and go into messages as that.
	JSON bool
}

// A Builder makes a [Table] a row at a time. The rows take about as much memory as they would in a CSV file.
type Builder struct {
	table *Table
	block strings.Builder
	row   []byte
	size  int64
}

// blockBytes is how many bytes of rows share one allocation.
const blockBytes = 256 << 10

// NewBuilder starts a table. A name that is empty or repeated is made unique. It fails with a [LimitError].
func NewBuilder(fields []Field, opts Options) (*Builder, error) {
	t := &Table{opts: opts}
	rows := packedRows{}
	for i, f := range fields {
		if err := t.addColumn(f.Name); err != nil {
			return nil, err
		}
		t.columns[i].declared, f.Name = f.Type, t.columns[i].name
		rows.fields = append(rows.fields, f)
	}
	t.syntax = rows
	return &Builder{table: t}, nil
}

// Add adds a row, and keeps none of its strings. Cells that are left out or empty are blank. It fails with a [LimitError].
func (b *Builder) Add(cells []string) error {
	b.row = b.row[:0]
	for _, cell := range cells[:min(len(cells), len(b.table.columns))] {
		b.row = append(binary.AppendUvarint(b.row, uint64(len(cell))), cell...)
	}
	if b.size += int64(len(b.row)); b.size > MaxBytes {
		return LimitError(fmt.Sprintf("its cells take more than %d MB, which is the limit", MaxBytes/1_000_000))
	}
	if b.block.Cap()-b.block.Len() < len(b.row) {
		b.block.Reset()
		b.block.Grow(max(len(b.row), int(min(b.size, blockBytes))))
	}
	start := b.block.Len()
	b.block.Write(b.row)
	return b.table.addRow(b.block.String()[start:])
}

// Note tells the agent and the user of something that was left out or assumed.
func (b *Builder) Note(format string, args ...any) { b.table.warnings.note(format, args...) }

// Ambiguity tells them that the source could be read in another way, which an option decides.
func (b *Builder) Ambiguity(option, format string, args ...any) {
	b.table.warnings.addAmbiguity(option, format, args...)
}

// Warn passes on what a reader of the source has to tell.
func (b *Builder) Warn(w Warnings) {
	for _, a := range w.Ambiguities {
		b.Ambiguity(a.Option, "%s", a.Message)
	}
	for _, note := range w.Notes {
		b.Note("%s", note)
	}
}

// Declare says what a column holds, for a reader that knows only once it has seen every row.
func (b *Builder) Declare(column int, typ Type, isJSON bool) {
	f := &b.table.syntax.(packedRows).fields[column]
	f.Type, f.JSON, b.table.columns[column].declared = typ, isJSON, typ
}

// Size returns the bytes that the cells take so far.
func (b *Builder) Size() int64 { return b.size }

// Table ends the building.
func (b *Builder) Table() *Table {
	b.table.infer(0)
	return b.table
}

// packedRows is the syntax of rows in which each cell follows its length.
type packedRows struct{ fields []Field }

func cutPacked(row string) (cell, rest string) {
	length := 0
	for i := range len(row) {
		if length |= int(row[i]&0x7f) << (7 * i); row[i] < 0x80 {
			return row[i+1 : i+1+length], row[i+1+length:]
		}
	}
	return "", ""
}

func (packedRows) cell(row string, column int) (cell string) {
	for range column + 1 {
		cell, row = cutPacked(row)
	}
	return cell
}

func (packedRows) split(row string, cells []string) {
	for i := range cells {
		cells[i], row = cutPacked(row)
	}
}

func (p packedRows) record(row string) json.RawMessage {
	record := jsonx.Object{}
	for _, f := range p.fields {
		var cell string
		switch cell, row = cutPacked(row); {
		case cell == "" && f.Type != Text:
			record = record.With(f.Name, nil)
		case (f.JSON || f.Type == Number) && json.Valid([]byte(cell)):
			record = record.With(f.Name, json.RawMessage(cell))
		default:
			record = record.With(f.Name, cell)
		}
	}
	return jsonx.Marshal(record)
}
