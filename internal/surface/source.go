package surface

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A Source is a file and the options for reading it, or a query and its files.
type Source struct {
	// File has no path if the rows are inline, or come from a query that names its files in Sources.
	File
	Delimiter, Decimal, DateOrder, Encoding string
	// HeaderRow is 0 if it was left out, and -1 if the file has no header.
	HeaderRow    int
	Sheet, Table string
	SQL          string
	// sources is the field of that name, as JSON so that a Source can be compared.
	sources string
}

// Inline reports whether the rows came with the component.
func (s Source) Inline() bool { return s.Path == "" && s.SQL == "" }

// Name returns the paths of the files, as the agent gave them. For a query that has none it is "sql".
func (s Source) Name() string {
	if s.Inline() {
		return ""
	}
	return cmp.Or(strings.Join(s.Paths(), ", "), "sql")
}

// Paths returns the path of each file.
func (s Source) Paths() (paths []string) {
	if s.Path != "" {
		paths = append(paths, s.Path)
	}
	for _, named := range s.Named {
		paths = append(paths, named.Path)
	}
	return paths
}

// Named yields the files that a query knows by name. Each has the component's options for text, unless it has its own.
func (s Source) Named(yield func(name string, file Source) bool) {
	for _, entry := range gjson.Parse(s.sources).Array() {
		file := sourceOf(entry.Map(), s.Dir)
		file.Delimiter, file.Encoding = cmp.Or(file.Delimiter, s.Delimiter), cmp.Or(file.Encoding, s.Encoding)
		file.Decimal, file.DateOrder = cmp.Or(file.Decimal, s.Decimal), cmp.Or(file.DateOrder, s.DateOrder)
		file.HeaderRow = cmp.Or(file.HeaderRow, s.HeaderRow)
		if !yield(entry.Get("name").Str, file) {
			return
		}
	}
}

func sourceOf(fields map[string]gjson.Result, dir string) Source {
	s := Source{
		File:      File{fields["source"].Str, dir},
		Delimiter: fields["delimiter"].Str, Decimal: fields["decimal"].Str, DateOrder: fields["date_order"].Str, Encoding: fields["encoding"].Str,
		HeaderRow: int(fields["header_row"].Int()), Sheet: fields["sheet"].Str, Table: fields["table"].Str,
		SQL: fields["sql"].Str, sources: fields["sources"].Raw,
	}
	if fields["header_row"].Raw == "0" {
		s.HeaderRow = -1
	}
	return s
}

const sourceAliases = "file path src csv file_path filename"

// fileOptions say how to read a file. They are named by the result that needs them, and so take no room in the index.
var fileOptions = []field{
	{name: "sheet", shape: textShape, rival: "rows", aliases: "sheet_name worksheet", quiet: true},
	{name: "table", shape: textShape, rival: "rows", aliases: "table_name", quiet: true},
	{name: "delimiter", shape: shape{typescript: "string", read: readDelimiter}, aliases: "separator sep", quiet: true},
	{name: "header_row", shape: shape{typescript: "number", hint: "number", read: readHeaderRow}, quiet: true},
	{name: "decimal", shape: oneOf(". point dot period", ", comma"), aliases: "decimal_separator", quiet: true},
	{name: "date_order", shape: oneOf("dmy dayfirst dd/mm/yyyy", "mdy monthfirst mm/dd/yyyy", "ymd yearfirst"), quiet: true},
	{name: "encoding", shape: textShape, aliases: "charset", quiet: true},
}

// sourceFields let a component take its rows from a file or a query.
var sourceFields = append([]field{
	{name: "source", shape: textShape, rival: "rows", aliases: sourceAliases},
	{name: "sql", shape: textShape, rival: "rows", aliases: "query", quiet: true, private: true},
	{
		name: "sources", shape: shape{typescript: "unknown", hint: "{<name>: path}", read: readSources},
		rival: "rows", aliases: "files", quiet: true, private: true,
	},
}, fileOptions...)

// sourceDoc describes sourceFields, once for all the components that have them.
const sourceDoc = "source, where listed, is a file's path. Prefer it: it costs no tokens and follows the file. " +
	"In place of rows it may be " +
	"CSV, JSON(L), Parquet, xlsx (sheet), SQLite (table) or .gz. sql: a SQLite SELECT FROM data (the file), a database's tables, " +
	"or sources:{name:path}."

const sourceNotes = "With a source, the options from sheet to encoding are found out, unless the result asks for one. In sql, numbers " +
	"are plain and dates are ISO text; it also has median, quantile(x,0.9), percentile(x,90), stddev, corr, date_trunc('week',d), " +
	"date_diff, year, regexp and split_part. A file in sources may be {source, sheet, ...}."

var columnsField = field{name: "columns", shape: columnsShape, fallback: []object{}, aliases: "headers cols"}

// withData returns a component's own fields, and those that give it rows: either source, or rows under
// columns. Its finish must call finishData.
func withData(own ...field) []field {
	if !slices.ContainsFunc(own, func(f field) bool { return f.name == columnsField.name }) {
		unlisted := columnsField
		unlisted.quiet = true
		own = append(own, unlisted)
	}
	return slices.Concat(own, []field{{name: "rows", shape: rowsShape, rival: "source sources", aliases: "data items records"}}, sourceFields)
}

// finishData completes the fields of withData. With rows, "columns" then lists every column that they have.
func finishData(r *reader, at string, o object) {
	rows, hasRows := o["rows"].(gjson.Result)
	hasRows = hasRows && (!rows.IsArray() && rows.Type != gjson.Null || rows.Get("0").Exists()) // it may be too long to take apart
	if strings.TrimSpace(o.text("sql")) == "" {
		delete(o, "sql")
	}
	switch {
	case o["sources"] != nil && o["sql"] == nil:
		r.refuse(at, `has "sources", which names the files of a query, but no "sql"; for one file, send its path as "source"`)
		return
	case o["sql"] != nil && hasRows && o["source"] == nil:
		r.refuse(at, `has "sql", which reads files, and "rows"; send the rows that should show, or a file's path as "source"`)
		return
	case !hasSource(o):
		for _, f := range sourceFields {
			if o[f.name] != nil && f.name != "decimal" && f.name != "date_order" {
				r.repair(at, "ignored %q, which is for a source", f.name)
				delete(o, f.name)
			}
		}
		finishRows(r, at, o)
		return
	}
	if hasRows {
		r.refuse(at, `has both "source" and "rows"; send one`)
	}
	delete(o, "rows")
	r.unique(join(at, "columns"), o.list("columns"), "key")
}

// hasSource reports whether a component's rows come from a file or a query.
func hasSource(o object) bool { return o["source"] != nil || o["sql"] != nil }

// maxSources is below the ten databases that SQLite attaches at most.
const maxSources = 9

var namedFileRecord = record{name: "NamedFile", shorthand: "source", fields: append([]field{
	{name: "name", shape: nameShape, aliases: "as alias"},
	{name: "source", shape: textShape, required: true, aliases: sourceAliases},
}, fileOptions...)}

// readSources reads the files of a query into a list. A file that is given no name has its own, up to the first dot.
func readSources(r *reader, at string, v gjson.Result) any {
	v, _ = r.decoded(at, v)
	var given []member
	if v.IsObject() {
		given = membersOf(v)
	} else {
		r.each(at, v, func(_ int, item gjson.Result) { given = append(given, member{"", item}) })
	}
	var named []object
	for i, m := range given {
		o, ok := recordOf(&namedFileRecord).read(r, index(at, i), m.value).(object)
		if !ok {
			continue
		}
		stem, _, _ := strings.Cut(filepath.Base(o.text("source")), ".")
		o["name"] = cmp.Or(m.name, o.text("name"), stem)
		if slices.ContainsFunc(named, func(other object) bool { return strings.EqualFold(other.text("name"), o.text("name")) }) {
			r.refuse(at, "has two files named %q", clip(o.text("name")))
		}
		named = append(named, o)
	}
	if len(named) > maxSources {
		r.exceed("A query reads at most %d sources.", maxSources)
	}
	if len(named) == 0 {
		return nil
	}
	return named
}

func readDelimiter(r *reader, at string, v gjson.Result) any {
	for name, delimiter := range map[string]string{`tab \t`: "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "} {
		if v.Str != "" && among(v.Str, name) {
			return delimiter
		}
	}
	if len(v.Str) != 1 || v.Str[0] >= utf8.RuneSelf || strings.ContainsAny(v.Str, "\"\r\n\x00") {
		r.refuse(at, `must be one ASCII character, such as ",", ";" or "\t", not %s`, clip(v.Raw))
		return nil
	}
	return v.Str
}

const maxHeaderRow = 1000

func readHeaderRow(r *reader, at string, v gjson.Result) any {
	n, ok := readNumber(r, at, v).(float64)
	if !ok {
		return nil
	}
	if n < 0 || n > maxHeaderRow || n != float64(int(n)) {
		r.refuse(at, "must be the header's line, from 1 to %d, or 0 if there is none; not %s", maxHeaderRow, clip(v.Raw))
		return nil
	}
	return n
}
