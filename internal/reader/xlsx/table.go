package xlsx

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/reader/cell"
)

// A Table is the part of a sheet that is data.
type Table struct {
	// Names has "" for a column without a heading. It is empty if the sheet is.
	Names []string
	dataset.Warnings

	rows []row
	// columns are the sheet's that have a heading or a value.
	columns []int
}

// Table finds the table in a sheet. headerRow is as in [dataset.Options].
func (w *Workbook) Table(sheet Sheet, headerRow int) (*Table, error) {
	part, err := w.unpack(sheet.part)
	if err != nil {
		return nil, err
	}
	return w.tableOf(part, headerRow)
}

// IsBlank reports whether a sheet is small and has no values, as those that come with a new workbook.
func (w *Workbook) IsBlank(sheet Sheet) bool {
	if part := w.parts[sheet.part]; part == nil || part.UncompressedSize64 > 1<<16 {
		return false
	}
	t, err := w.Table(sheet, dataset.NoHeader)
	return err == nil && len(t.Names) == 0
}

func (w *Workbook) tableOf(part []byte, headerRow int) (*Table, error) {
	g, err := w.scan(part)
	if err != nil {
		return nil, err
	}
	t := &Table{}
	if len(g.rows) == 0 {
		return t, nil
	}
	if err := g.fillDown(); err != nil {
		return nil, err
	}
	names, first, err := t.header(g, headerRow)
	if err != nil {
		return nil, err
	}
	t.rows = t.withoutFootnotes(g.rows[first:])
	if first > 0 && len(names) > 1 {
		header := g.rows[first-1].cells // printed reports repeat it on each page
		t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return slices.Equal(r.cells, header) })
	}
	t.chooseColumns(names)
	t.warn(g)
	return t, nil
}

// Len returns the number of rows below the header.
func (t *Table) Len() int { return len(t.rows) }

// Rows calls add with the cells of each row as JSON. It reuses the slice.
func (t *Table) Rows(add func(cells []string) error) error {
	cells := make([]string, len(t.columns))
	for _, r := range t.rows {
		for i, column := range t.columns {
			cells[i] = cmp.Or(r.at(column), cell.Null)
		}
		if err := add(cells); err != nil {
			return err
		}
	}
	return nil
}

func (r row) at(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

func (r row) text(column int) string {
	if v := gjson.Parse(r.at(column)); v.Type != gjson.Number {
		return v.String()
	}
	return r.at(column)
}

func (r row) filled() (n int) {
	for _, c := range r.cells {
		n += min(len(c), 1)
	}
	return n
}

// fillDown gives a merged label to each of its rows. A merged number stays in its first, or it would be summed twice.
func (g *grid) fillDown() error {
	filled := 0
	for _, m := range g.merges {
		top := sort.Search(len(g.rows), func(i int) bool { return g.rows[i].number >= m.top })
		if top == len(g.rows) || g.rows[top].number != m.top || !strings.HasPrefix(g.rows[top].at(m.left), `"`) {
			continue
		}
		for i := top + 1; i < len(g.rows) && g.rows[i].number <= m.bottom && filled < maxCells; i++ {
			if err := g.set(&g.rows[i], m.left, g.rows[top].cells[m.left]); err != nil {
				return err
			}
			filled++
		}
	}
	return nil
}

// across returns a row's texts with those of merged cells in each of their columns, and which columns those are.
func (g *grid) across(r row, width int) (texts []string, merged []bool) {
	texts, merged = make([]string, width), make([]bool, width)
	for i := range texts {
		texts[i] = strings.Join(strings.Fields(r.text(i)), " ")
	}
	for _, m := range g.merges {
		if m.top <= r.number && r.number <= m.bottom && m.left < m.right && m.left < width && texts[m.left] != "" {
			for i := m.left; i <= min(m.right, width-1); i++ {
				texts[i], merged[i] = texts[m.left], true
			}
		}
	}
	return texts, merged
}

// header returns the heading of each of the sheet's columns, and the index of the first row below them.
func (t *Table) header(g *grid, headerRow int) (names []string, first int, err error) {
	start, width := dataset.MaxColumns, 0
	for _, r := range g.rows {
		start, width = min(start, slices.IndexFunc(r.cells, func(c string) bool { return c != "" })), max(width, len(r.cells))
	}
	at, named := slices.IndexFunc(g.rows, func(r row) bool { return r.number == headerRow }), headerRow != dataset.NoHeader
	switch {
	case headerRow > 0 && at < 0:
		return nil, 0, fmt.Errorf("header_row is %d, but that row of the sheet is empty", headerRow)
	case headerRow == 0:
		at, named, t.Warnings = guessHeader(g.rows, start)
	}
	if !named {
		return make([]string, width), max(at, 0), nil
	}
	adjoins := func(i int) bool { return i > 0 && i < len(g.rows) && g.rows[i-1].number+1 == g.rows[i].number }
	for headerRow == 0 && adjoins(at+1) && g.subdivides(g.rows[at], g.rows[at+1], width) {
		at++
	}
	// Headings that are merged above the header name groups of columns: "Q1" over "Sales" makes "Q1 Sales".
	names, _ = g.across(g.rows[at], width)
	top := at
	for below := slices.Clone(names); adjoins(top); top-- {
		above := g.rows[top-1]
		groups, merged := g.across(above, width)
		if isTitle := above.filled() == 1 && above.at(start) != ""; isTitle || !slices.Contains(merged, true) {
			break
		}
		for i, group := range groups {
			if group != below[i] {
				names[i] = strings.TrimSpace(group + " " + names[i])
			}
		}
		below = groups
	}
	if top == 0 && at > 0 {
		t.Ambiguities = nil // nothing above the header was left out after all
	}
	return names, at + 1, nil
}

func guessHeader(rows []row, start int) (at int, named bool, w dataset.Warnings) {
	return dataset.GuessHeader(func(yield func(dataset.SheetRow) bool) {
		for _, r := range rows {
			texts := dataset.SheetRow{Number: r.number}
			for column := start; column < len(r.cells); column++ {
				texts.Cells = append(texts.Cells, r.text(column))
			}
			if !yield(texts) {
				return
			}
		}
	})
}

// subdivides reports whether a row has headings below the merged ones of another, and nothing of its own beside them.
func (g *grid) subdivides(upper, lower row, width int) bool {
	groups, merged := g.across(upper, width)
	texts, _ := g.across(lower, width)
	beside, parts := false, false
	for i, text := range texts {
		if !merged[i] && text != "" && text != groups[i] {
			return false
		}
		beside, parts = beside || !merged[i] && groups[i] != "", parts || merged[i] && text != ""
	}
	return parts && (beside || !slices.ContainsFunc(lower.cells, func(c string) bool { return c != "" && c[0] != '"' }))
}

// withoutFootnotes leaves out the lone texts at the end, if an empty row parts them from rows with more in them.
func (t *Table) withoutFootnotes(rows []row) []row {
	end := len(rows)
	for end > 0 && rows[end-1].filled() == 1 && rows[end-1].cells[len(rows[end-1].cells)-1][0] == '"' {
		end--
	}
	for i := end; end > 0 && i < len(rows); i++ {
		if rows[i].number > rows[i-1].number+1 {
			t.note("Left out the text below the table, from %q in row %d.", excerpt.Start(rows[i].text(len(rows[i].cells)-1), 60), rows[i].number)
			return rows[:i]
		}
	}
	return rows
}

func (t *Table) chooseColumns(names []string) {
	used := make([]bool, len(names))
	for _, r := range t.rows {
		for i, c := range r.cells {
			used[i] = used[i] || c != ""
		}
	}
	for i, name := range names {
		if used[i] || name != "" {
			t.columns, t.Names = append(t.columns, i), append(t.Names, name)
		}
	}
}

func (t *Table) warn(g *grid) {
	if g.unsaved > 0 {
		t.note("Formulas that were saved without a result are empty: %d, from %s. Open the workbook in a spreadsheet program "+
			"and save it, or write the values.", g.unsaved, g.firstUnsaved)
	}
	if g.errors > 0 {
		t.note("Cells with an error are empty: %d, from %s.", g.errors, excerpt.Start(g.firstError, 60))
	}
	if g.hiddenRows > 0 {
		t.note("Rows that the sheet hides or filters out are included: %d.", g.hiddenRows)
	}
}

func (t *Table) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}
