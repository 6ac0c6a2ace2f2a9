package reader

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/reader/cell"
	"github.com/easel/easel/internal/reader/parquet"
	"github.com/easel/easel/internal/reader/query"
	"github.com/easel/easel/internal/reader/snapshot"
	"github.com/easel/easel/internal/reader/xlsx"
)

// An openFile is a file whose format is known.
type openFile struct {
	File
	format format
	file   *os.File
	// content is unpacked, and for a database as of one commit. It is nil for text.
	content *io.SectionReader
}

func (a *attempt) open(named File) (*openFile, error) {
	file, err := a.folders.Open(named.Path)
	if err != nil {
		return nil, err
	}
	a.opened = append(a.opened, file)
	info, err := file.Stat()
	if err != nil {
		return nil, files.Unreadable(named.Path, err)
	}
	format, compressed := formatOf(file)
	f := &openFile{File: named, format: format, file: file}
	switch {
	case format == textFormat:
	case compressed:
		content, whole, err := dataset.Unpack(file, info.Size())
		if err == nil && !whole {
			err = errors.New("its gzip data was cut short, or is still being written")
		}
		if err != nil {
			return nil, Explain(f.Path, err)
		}
		if f.content = io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))); format == databaseFormat {
			snapshot.ForgetLog(content, 0)
		}
	case format == databaseFormat:
		s, err := snapshot.Take(file, func(suffix string) (*os.File, error) { return a.openSide(file.Name() + suffix) }, a.copyUpTo)
		if errors.Is(err, snapshot.ErrDisturbed) {
			return nil, disturbedError{f.Path}
		} else if err != nil {
			return nil, Explain(f.Path, err)
		}
		a.snapshots = append(a.snapshots, namedSnapshot{s, f.Path})
		f.content = io.NewSectionReader(s, 0, s.Size())
	default:
		f.content = io.NewSectionReader(file, 0, info.Size())
	}
	return f, nil
}

func (a *attempt) openSide(path string) (*os.File, error) {
	file, err := a.folders.Open(path)
	if err != nil && fault.From(err).Code == files.CodeFileNotFound {
		return nil, nil
	}
	return file, err
}

func (a *attempt) readFile(named File) (*dataset.Builder, error) {
	f, err := a.open(named)
	if err != nil {
		return nil, err
	}
	b, err := f.read()
	return b, Explain(f.Path, err)
}

func (f *openFile) read() (*dataset.Builder, error) {
	switch f.format {
	case databaseFormat:
		return query.ReadTable(f.database(), f.Options)
	case workbookFormat:
		book, err := xlsx.Open(f.content, f.content.Size())
		if err != nil {
			return nil, err
		}
		return f.readSheet(book, cmp.Or(f.Sheet, f.Table))
	case parquetFormat:
		p, err := parquet.Open(f.content, f.content.Size())
		if err != nil {
			return nil, err
		}
		return f.readParquet(p, upTo(len(p.Names())))
	}
	return nil, errors.New("it was replaced while it was being read")
}

func (f *openFile) database() query.Database {
	return query.Database{Name: f.Name, Path: f.Path, Table: cmp.Or(f.Table, f.Sheet), Content: f.content}
}

// addTo lets a query read a file.
func (a *attempt) addTo(q *query.Query, named File) error {
	f, err := a.open(named)
	if err != nil {
		return err
	}
	name := cmp.Or(f.Name, query.Lone)
	q.Options = dataset.Options{Decimal: cmp.Or(q.Options.Decimal, f.Decimal), DateOrder: cmp.Or(q.Options.DateOrder, f.DateOrder)}
	switch f.format {
	case databaseFormat:
		q.Databases = append(q.Databases, f.database())
	case workbookFormat:
		err = f.addSheets(q, name)
	case parquetFormat:
		err = f.addParquet(q, name)
	default:
		err = f.addText(q, name)
	}
	return Explain(f.Path, err)
}

func (f *openFile) addText(q *query.Query, name string) error {
	text := dataset.Follow(f.Options)
	if err := text.Refresh(f.file); err != nil {
		return err
	}
	q.Tables = append(q.Tables, query.TableOf(name, text.Table()))
	return nil
}

func (f *openFile) addParquet(q *query.Query, name string) error {
	p, err := parquet.Open(f.content, f.content.Size())
	if err != nil {
		return err
	}
	load := func(columns []int) (*dataset.Table, []int, error) {
		b, err := f.readParquet(p, columns)
		if err != nil {
			return nil, nil, Explain(f.Path, err)
		}
		return b.Table(), upTo(len(columns)), nil
	}
	t := query.Table{Name: name, Load: load}
	for _, name := range p.Names() {
		t.Columns = append(t.Columns, dataset.Column{Name: name})
	}
	q.Tables = append(q.Tables, t)
	return nil
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func (f *openFile) readParquet(p *parquet.File, columns []int) (*dataset.Builder, error) {
	if p.Len() > dataset.MaxRows {
		return nil, dataset.LimitError(fmt.Sprintf("it has %d rows, and the limit is %d", p.Len(), dataset.MaxRows))
	}
	all, names := p.Names(), make([]string, len(columns))
	for i, column := range columns {
		names[i] = all[column]
	}
	t, err := cell.NewTable(names, f.Options)
	if err != nil {
		return nil, err
	}
	t.StrictText = true
	if err := p.Rows(columns, t.Add); err != nil {
		return nil, err
	}
	return t.Builder(), nil
}

// addSheets gives a query the chosen sheet under the file's name, and others that it mentions under their own.
func (f *openFile) addSheets(q *query.Query, name string) error {
	book, err := xlsx.Open(f.content, f.content.Size())
	if err != nil {
		return err
	}
	tables := [][2]string{{name, cmp.Or(f.Sheet, f.Table)}}
	for _, sheet := range book.Sheets {
		if f.Name == "" && q.Mentions(sheet.Name) && (f.Sheet == "" || !strings.EqualFold(sheet.Name, name)) {
			tables = append(tables, [2]string{sheet.Name, sheet.Name})
		}
	}
	for i, table := range tables {
		shadowed := i == 0 && slices.ContainsFunc(tables[1:], func(other [2]string) bool { return strings.EqualFold(other[0], name) })
		if shadowed || i == 0 && len(tables) > 1 && !q.Mentions(name) {
			continue
		}
		b, err := f.readSheet(book, table[1])
		if err != nil {
			return err
		}
		q.Tables = append(q.Tables, query.TableOf(table[0], b.Table()))
	}
	return nil
}

// readSheet reads the sheet with a name, or for "" the one that [openFile.firstTable] picks.
func (f *openFile) readSheet(book *xlsx.Workbook, name string) (*dataset.Builder, error) {
	var table *xlsx.Table
	var err error
	named := func(s xlsx.Sheet) bool { return strings.EqualFold(strings.TrimSpace(s.Name), strings.TrimSpace(name)) }
	if name == "" {
		table, err = f.firstTable(book)
	} else if i := slices.IndexFunc(book.Sheets, named); i >= 0 {
		table, err = book.Table(book.Sheets[i], f.HeaderRow)
	} else {
		err = fmt.Errorf("it has no sheet %q; the sheets are %s", excerpt.Start(name, 60), listSheets(book.Sheets))
	}
	if err != nil {
		return nil, err
	}
	t, err := cell.NewTable(table.Names, f.Options)
	if err == nil {
		err = table.Rows(t.Add)
	}
	if err != nil {
		return nil, err
	}
	b := t.Builder()
	b.Warn(table.Warnings)
	return b, nil
}

// maxCoverRows is the most rows of one column that are taken for a workbook's cover or notes.
const maxCoverRows = 10

// firstTable reads the first visible sheet that has more than a few lines of text, or else the first that has anything.
func (f *openFile) firstTable(book *xlsx.Workbook) (*xlsx.Table, error) {
	sheets := slices.DeleteFunc(slices.Clone(book.Sheets), func(s xlsx.Sheet) bool { return s.Hidden })
	if len(sheets) == 0 {
		return nil, fmt.Errorf(`it has no visible sheet of cells; set "sheet" to one of %s`, listSheets(book.Sheets))
	}
	sheets = slices.DeleteFunc(sheets, book.IsBlank)
	chosen, name := &xlsx.Table{}, ""
	for _, sheet := range sheets {
		table, err := book.Table(sheet, f.HeaderRow)
		if err != nil && name == "" {
			return nil, err
		} else if err != nil || len(table.Names) == 0 {
			continue
		}
		isCover := table.Len() == 0 || len(table.Names) == 1 && table.Len() <= maxCoverRows
		if name == "" || !isCover {
			chosen, name = table, sheet.Name
		}
		if !isCover {
			break
		}
	}
	if len(sheets) > 1 && name != "" {
		message := fmt.Sprintf("The workbook has the sheets %s. Read %q; set sheet to choose.", listSheets(sheets), name)
		chosen.Ambiguities = append(chosen.Ambiguities, dataset.Ambiguity{Option: "sheet", Message: message})
	}
	return chosen, nil
}

func listSheets(sheets []xlsx.Sheet) string {
	names := make([]string, len(sheets))
	for i, sheet := range sheets {
		names[i] = sheet.Name
	}
	return `"` + excerpt.Start(strings.Join(names, `", "`), 600) + `"`
}
