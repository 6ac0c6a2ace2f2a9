package dataset

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/easel/easel/internal/jsonx"
)

// A manifest is the first line of a table on its way to another process. The rows follow, each after its length.
type manifest struct {
	Fields   []Field
	Options  Options
	Warnings Warnings
	Rows     int
	// Bytes is the length of the rows with their lengths.
	Bytes int64
}

// Send writes what has been built so far, for [Receive].
func (b *Builder) Send(w io.Writer) error {
	t := b.table
	m := manifest{Fields: t.syntax.(packedRows).fields, Options: t.opts, Warnings: t.warnings, Rows: len(t.rows), Bytes: b.size}
	var length [binary.MaxVarintLen64]byte
	for _, row := range t.rows {
		m.Bytes += int64(binary.PutUvarint(length[:], uint64(len(row))))
	}
	// The writer keeps its first error for Flush.
	out := bufio.NewWriterSize(w, 1<<16)
	_, _ = out.Write(append(jsonx.Marshal(m), '\n'))
	for _, row := range t.rows {
		_, _ = out.Write(binary.AppendUvarint(length[:0], uint64(len(row))))
		_, _ = out.WriteString(row)
	}
	return out.Flush()
}

// Receive reads what [Builder.Send] wrote.
func Receive(r *bufio.Reader) (*Builder, error) {
	var m manifest
	line, err := r.ReadBytes('\n')
	if err = errors.Join(err, json.Unmarshal(line, &m)); err != nil {
		return nil, err
	}
	b, err := NewBuilder(m.Fields, m.Options)
	if err != nil {
		return nil, err
	}
	var all strings.Builder
	all.Grow(int(m.Bytes))
	if _, err := io.CopyN(&all, r, m.Bytes); err != nil {
		return nil, err
	}
	b.Warn(m.Warnings)
	b.size, b.table.rows = m.Bytes, make([]string, 0, m.Rows)
	for rest := all.String(); rest != ""; {
		var row string
		row, rest = cutPacked(rest)
		if err := b.table.addRow(row); err != nil {
			return nil, err
		}
	}
	return b, nil
}
