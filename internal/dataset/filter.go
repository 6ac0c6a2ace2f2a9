package dataset

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Clause passes the rows whose cell in a column meets every condition that is set, or with Exclude the others.
type Clause struct {
	Column int
	// Values are cells as typed, of which it must be one. "" stands for any blank cell.
	Values []string
	// From and To are inclusive bounds, and Before an exclusive one.
	From, To, Before string
	// Contains is text in the cell, whatever its case and accents.
	Contains string
	Exclude  bool
}

// A test is one condition on rows.
type test struct {
	// key is the same for tests that pass the same rows.
	key string
	// prepare returns the function that adds the passing rows of a span to a set. Several goroutines may call that.
	prepare func() func(s span, passing bitset)
}

// A condition passes the rows that pass all its tests, or the others.
type condition struct {
	tests   []test
	negated bool
}

// A match is the rows that pass a test, among those that it has seen.
type match struct {
	rows bitset
	seen int
}

// matching returns the rows that pass a test. The caller must not change them.
func (t *Table) matching(test test) bitset {
	m := t.matches.get(test.key, func() *match { return &match{} })
	if m.seen < len(t.rows) {
		scan := test.prepare()
		m.rows = extended(m.rows, wordsFor(len(t.rows)))
		inParallel(spans(m.seen, len(t.rows)), func(_ int, s span) { scan(s, m.rows) })
		m.seen = len(t.rows)
	}
	return m.rows
}

// narrow removes the rows that fail a condition from a set.
func (t *Table) narrow(rows bitset, conditions []condition) {
	for _, c := range conditions {
		passing := slices.Clone(rows)
		for _, test := range c.tests {
			for i, word := range t.matching(test) {
				passing[i] &= word
			}
		}
		for i := range rows {
			if !c.negated {
				rows[i] = passing[i]
			} else if len(c.tests) > 0 {
				rows[i] &^= passing[i]
			}
		}
	}
}

// passing returns the rows of data that pass some clauses.
func (t *Table) passing(clauses []Clause) bitset {
	var conditions []condition
	for _, c := range clauses {
		if cond, ok := t.conditionOf(c); ok {
			conditions = append(conditions, cond)
		}
	}
	rows := t.without(t.aside.totals)
	t.narrow(rows, conditions)
	return rows
}

// Applies reports whether a clause makes sense for its column, as a range of dates does not for names. One that does
// not is passed over.
func (t *Table) Applies(c Clause) bool {
	_, ok := t.conditionOf(c)
	return ok
}

func (t *Table) conditionOf(c Clause) (condition, bool) {
	cond, r := condition{negated: c.Exclude}, &t.columns[c.Column].reading
	if len(c.Values) > 0 {
		cond.tests = append(cond.tests, t.oneOf(c.Column, c.Values))
	}
	if c.Contains != "" {
		cond.tests = append(cond.tests, t.containing(c.Column, []string{Folded(c.Contains)}))
	}
	if c.From+c.To+c.Before == "" {
		return cond, true
	}
	from, before := math.Inf(-1), math.Inf(1)
	for i, bound := range []string{c.From, c.To, c.Before} {
		switch start, end, ok := r.period(bound); {
		case bound == "":
		case !ok:
			return cond, false
		case i == 0:
			from = start
		case i == 1:
			before = end
		default:
			before = min(before, start)
		}
	}
	cond.tests = append(cond.tests, t.within(c.Column, from, before))
	return cond, true
}

// within tests for a value from one bound up to another.
func (t *Table) within(column int, from, before float64) test {
	return test{fmt.Sprint("within ", column, from, before), func() func(span, bitset) {
		values := t.values(column)
		return func(s span, passing bitset) {
			passing.fill(s, func(row int) bool { return oneIf(values[row] >= from)&oneIf(values[row] < before) != 0 })
		}
	}}
}

func oneIf(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// byWord tests each different cell of a column once.
func (t *Table) byWord(column int, key string, passes func(word string) bool) test {
	return test{fmt.Sprint(column, " ", key), func() func(span, bitset) {
		d := t.dictionary(column)
		verdicts, codes := eachWord(d.words, passes), d.codes
		return func(s span, passing bitset) { passing.fill(s, func(row int) bool { return verdicts[codes[row]] }) }
	}}
}

// oneOf tests for one of some cells. Numbers and dates may be spelled in another way, as a chart's one bar stands for 1 and 1.0.
func (t *Table) oneOf(column int, cells []string) test {
	c := t.columns[column]
	words, values := map[string]bool{}, map[float64]bool{}
	for _, cell := range cells {
		words[cell] = true
		if value, ok := c.reading.value(cell); ok && c.byValue() {
			values[value] = true
		}
	}
	return t.byWord(column, fmt.Sprintf("one of %q %t", cells, c.byValue()), func(word string) bool {
		if listed := words[word] || words[""] && c.reading.lacks(word); listed || len(values) == 0 {
			return listed
		}
		value, ok := c.reading.value(word)
		return ok && values[value]
	})
}

// byValue reports whether two cells with one value are the same thing.
func (c *column) byValue() bool { return c.reading.typ != Text && !c.labels() }

// containing tests for a cell that has one of some folded texts.
func (t *Table) containing(column int, texts []string) test {
	return t.byWord(column, fmt.Sprintf("contains %q", texts), func(word string) bool {
		var buf [128]byte
		cell := appendFolded(buf[:0], word)
		return slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(cell, []byte(text)) })
	})
}

// anywhere tests for a folded text in any of some columns. It reads the rows, since dictionaries of all columns would
// take as much memory as the file.
func (t *Table) anywhere(columns []int, text string) test {
	// In a delimited file a cell is part of its row's text, apart from quotes, so most rows need not be taken apart.
	quick := t.delimiter() != 0 && !strings.ContainsAny(text, "\"\n|\\")
	scan := func(s span, passing bitset) {
		wanted, cells := []byte(text), make([]string, len(t.columns))
		var buf []byte
		has := func(cell string) bool {
			buf = appendFolded(buf[:0], cell)
			return bytes.Contains(buf, wanted)
		}
		passing.fill(s, func(row int) bool {
			if quick && !has(t.rows[row]) {
				return false
			}
			t.syntax.split(t.rows[row], cells)
			return slices.ContainsFunc(columns, func(j int) bool { return j >= 0 && has(cells[j]) })
		})
	}
	return test{fmt.Sprintf("anywhere %d %q", columns, text), func() func(span, bitset) { return scan }}
}
