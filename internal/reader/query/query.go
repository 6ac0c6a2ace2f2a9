// Package query runs one SQLite SELECT over tables and databases.
//
// SQLite gets no access to the disk: a database is bytes that the caller provides, and all else is in memory. Nothing
// bounds a query's time or memory, so call it only in a process that can be ended.
package query

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"modernc.org/sqlite"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/reader/cell"
)

// CodeInvalid is the code of a query that cannot run.
const CodeInvalid = "query_invalid"

// Lone is the name of a component's own source.
const Lone = "data"

// A Query is a statement and all that it may read.
type Query struct {
	SQL       string
	Tables    []Table
	Databases []Database
	// Options say how to read numbers and dates in the text of the result.
	Options dataset.Options
}

// Mentions reports whether one of some names occurs in the statement, outside strings and comments.
func (q *Query) Mentions(names ...string) bool {
	return slices.ContainsFunc(tokenize(q.SQL), func(t token) bool { return slices.ContainsFunc(names, t.names) })
}

// Run returns the result. Its error is a [fault.Error].
func (q *Query) Run() (*dataset.Builder, error) {
	c, err := connect(q.Databases, strictQuotes)
	if err != nil {
		return nil, err
	}
	defer c.close()
	b, err := q.run(c)
	if _, limit := errors.AsType[dataset.LimitError](err); limit || err != nil && strings.Contains(err.Error(), "string or blob too big") {
		return nil, fault.New(fault.LimitExceeded, "The query's result cannot be shown: %s. Select fewer rows or columns.", message(err))
	} else if _, explained := errors.AsType[*fault.Error](err); err != nil && !explained {
		return nil, q.explain(c, err)
	}
	return b, err
}

func (q *Query) run(c *conn) (*dataset.Builder, error) {
	tables := make([]*loader, len(q.Tables))
	for i, t := range q.Tables {
		tables[i] = newLoader(t, q)
		if err := tables[i].create(c); err != nil {
			return nil, err
		}
	}
	for _, d := range q.Databases {
		if err := c.alias(d); err != nil {
			return nil, err
		}
	}
	s, err := parse(q.SQL)
	if err != nil {
		return nil, err
	}
	// Compiling it against empty tables finds mistakes at once, and tells which columns have to be filled.
	read := map[[2]string]bool{}
	if err := c.confine(func(table, column string) { read[[2]string{table, column}] = true }); err != nil {
		return nil, err
	}
	if _, err := c.ColumnInfo(s.String()); err != nil {
		return nil, s.locate(c, err)
	}
	if err := c.RegisterAuthorizer(nil); err != nil {
		return nil, err
	}
	var warnings dataset.Warnings
	for _, t := range tables {
		if err := t.fill(c, read, &warnings); err != nil {
			return nil, err
		}
	}
	s.respell(columnsByName(tables, read))
	if err := c.confine(func(string, string) {}); err != nil {
		return nil, err
	}
	columns, err := c.ColumnInfo(s.String())
	if err != nil {
		return nil, err
	}
	b, err := c.collect(s.String(), columns, q.Options, tables, true)
	if err == nil {
		b.Warn(warnings)
	}
	return b, err
}

// columnsByName returns the columns that a statement reads, by their names in lower case. That of a database is nil, also
// where a file has one of the same name.
func columnsByName(tables []*loader, read map[[2]string]bool) map[string]*column {
	all := map[string]*column{}
	for key := range read {
		name := strings.ToLower(key[1])
		if other, seen := all[name]; !seen || other != nil {
			if c := columnOf(tables, key[0], key[1]); c == nil || !seen || c.isBoolean() || c.clock {
				all[name] = c
			}
		}
	}
	return all
}

// columnOf returns nil for a column that is not a file's.
func columnOf(tables []*loader, table, name string) *column {
	for _, t := range tables {
		if i := slices.IndexFunc(t.columns, func(c *column) bool { return c.name == name }); i >= 0 && strings.EqualFold(t.Name, table) {
			return t.columns[i]
		}
	}
	return nil
}

// ReadTable returns a database's table or view: the one that is named, or else its only one.
func ReadTable(d Database, opts dataset.Options) (*dataset.Builder, error) {
	d.Name = ""
	c, err := connect([]Database{d}, looseQuotes)
	if err != nil {
		return nil, err
	}
	defer c.close()
	table, err := c.choose(d)
	if err != nil {
		return nil, err
	} else if table == "" {
		all, _ := c.tables(d.schema()) // choose has read them
		if len(all) == 0 {
			return dataset.NewBuilder(nil, opts)
		}
		return nil, fmt.Errorf(`it is a database, so set "table" to one of its tables, or send "sql". They are %s`, c.describe())
	}
	statement := "SELECT * FROM " + quote(table)
	if err := c.confine(func(string, string) {}); err != nil {
		return nil, err
	}
	columns, err := c.ColumnInfo(statement)
	if err == nil {
		var b *dataset.Builder
		if b, err = c.collect(statement, columns, opts, nil, false); err == nil {
			return b, nil
		}
	}
	if _, limit := errors.AsType[dataset.LimitError](err); limit {
		return nil, fault.New(fault.LimitExceeded, `Table %q of %q cannot be shown: %v. Pick a part of it with "sql".`, table, d.Path, err)
	}
	return nil, errors.New(message(err))
}

// collect runs a statement. If its numbers are computed, they lose the error in their last digits.
func (c *conn) collect(
	statement string, columns []sqlite.ColumnInfo, opts dataset.Options, tables []*loader, computed bool,
) (*dataset.Builder, error) {
	names, inner, outer := make([]string, len(columns)), make([]string, len(columns)), make([]string, len(columns))
	booleans, digits := make([]bool, len(columns)), make([]map[float64]string, len(columns))
	for i, column := range columns {
		if origin := columnOf(tables, column.TableName, column.OriginName); origin != nil && column.DatabaseName == "temp" {
			digits[i] = origin.digits
		}
		names[i], booleans[i] = column.Name, strings.HasPrefix(strings.ToUpper(column.DeclType), "BOOL")
		// The plus hides a column's declared type, by which the driver would rewrite the text of dates.
		inner[i], outer[i] = "c"+strconv.Itoa(i), "+c"+strconv.Itoa(i)
	}
	t, err := cell.NewTable(names, opts)
	if err != nil {
		return nil, err
	}
	rows, err := c.Query(fmt.Sprintf("WITH [the result](%s) AS (%s\n) SELECT %s FROM [the result]",
		strings.Join(inner, ","), statement, strings.Join(outer, ",")), nil)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	values, cells, filled := make([]driver.Value, len(columns)), make([]string, len(columns)), make([]bool, len(columns))
	var buf []byte
	count := 0
	for ; ; count++ {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for i, v := range values {
			if f, ok := v.(float64); ok && computed && columns[i].OriginName == "" {
				v = cell.Tidy(f)
			} else if ok && digits[i][f] != "" {
				v = digits[i][f]
			}
			buf = appendValue(buf[:0], v, booleans[i])
			cells[i], filled[i] = string(buf), filled[i] || v != nil
		}
		if err := t.Add(cells); err != nil {
			return nil, err
		}
	}
	b := t.Builder()
	for i, column := range columns {
		if computed && count > 0 && !filled[i] && column.OriginName == "" {
			b.Note("Column %q is NULL in every row. SQLite gives NULL for a date that it cannot read, and for a division by zero.", column.Name)
		}
	}
	if computed && count == 0 {
		b.Note("The query gave no rows.")
	}
	return b, nil
}

func appendValue(dst []byte, v driver.Value, boolean bool) []byte {
	switch v := v.(type) {
	case int64:
		if boolean && (v == 0 || v == 1) {
			return strconv.AppendBool(dst, v == 1)
		}
		return strconv.AppendInt(dst, v, 10)
	case float64:
		return cell.AppendFloat(dst, v, 64)
	case string:
		return cell.AppendText(dst, v)
	case []byte:
		return cell.AppendBytes(dst, v)
	}
	return append(dst, cell.Null...)
}
