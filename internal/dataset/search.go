package dataset

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/easel/easel/internal/lazy"
)

// termPattern matches one term of a Filter box: a minus, a column's name with an operator, and a text. All are optional.
var termPattern = lazy.Regexp(`^(-?)(?:("[^"]+"|[^\s:<>=!"]+)(:[<>]=?|:|\s*(?:[<>!=]=|[<>=])\s*))?("[^"]*"?|\S*)`)

// A Search is the text of a Filter box, taken apart.
type Search struct {
	// Words are the plain words, each of which a row must have somewhere, and Terms the other terms. Both are as typed.
	Words, Terms []string
	// Hint says what could not be understood.
	Hint string

	conditions []condition
}

// Search reads a query's filter. A term that names no column, such as 12:30, is a plain word.
func (t *Table) Search(q Query) (s Search) {
	for rest := strings.TrimSpace(q.Filter); rest != ""; rest = strings.TrimSpace(rest) {
		m := termPattern().FindStringSubmatch(rest)
		term, negated, name, operator := m[0], m[1] != "", strings.Trim(m[2], `"`), strings.TrimSpace(m[3])
		if column := t.searched(q, name); column >= 0 {
			if len(operator) > 1 {
				operator = strings.TrimPrefix(operator, ":")
			}
			if compared, err := t.comparison(column, operator, m[4]); err != nil {
				s.Hint = fmt.Sprintf("%s is not applied: %v.", strings.TrimSpace(term), err)
			} else {
				s.Terms = append(s.Terms, term)
				s.conditions = append(s.conditions, condition{[]test{compared}, negated != (operator == "!=")})
			}
			rest = rest[len(term):]
			continue
		}
		text := strings.Trim(m[4], `"`)
		if name != "" {
			if s.Hint == "" && isLetter(name[0]) && !strings.HasPrefix(text, "/") {
				s.Hint = fmt.Sprintf("There is no column %q, so that is searched as text.", name)
			}
			term, negated = strings.Fields(term)[0], false
			text = term
		} else if negated && (text == "" || isDigit(text[0]) || text[0] == '-') {
			text, negated = term, false // as in -5 and --force
		}
		if text == term {
			s.Words = append(s.Words, term)
		} else {
			s.Terms = append(s.Terms, term)
		}
		if text != "" {
			s.conditions = append(s.conditions, condition{[]test{t.anywhere(q.Columns, Folded(text))}, negated})
		}
		rest = rest[len(term):]
	}
	return s
}

// searched returns the column that a term names, by its label or its key, or -1.
func (t *Table) searched(q Query, name string) int {
	if name == "" {
		return -1
	}
	if i := slices.IndexFunc(q.Labels, func(label string) bool { return loose(label) == loose(name) }); i >= 0 {
		return q.Columns[i]
	}
	i, _ := t.Index(name)
	return i
}

// comparison returns the test for a term that names a column. For != it is that of =.
func (t *Table) comparison(column int, operator, operand string) (test, error) {
	c, text := t.columns[column], strings.Trim(operand, `"`)
	ordering := operator[0] == '<' || operator[0] == '>'
	switch {
	case text == "" && ordering:
		return test{}, fmt.Errorf("it needs a value after %s", operator)
	case text == "":
		return t.oneOf(column, []string{""}), nil
	}
	start, end, readable := c.reading.period(text)
	if value, ok := c.reading.value(text); ok && c.reading.typ == Number { // here 1.200 means what it does in a cell
		start, end = value, math.Nextafter(value, math.Inf(1))
	}
	switch {
	case ordering && !readable && c.reading.typ != Text:
		return test{}, fmt.Errorf("%q is not a %s", text, c.reading.typ)
	case ordering && (!readable || c.long && math.Abs(start) >= maxExact && start > 0):
		return t.textOrder(column, operator, text), nil
	case ordering:
		bounds := map[string][2]float64{
			">": {end, math.Inf(1)}, ">=": {start, math.Inf(1)}, "<": {math.Inf(-1), start}, "<=": {math.Inf(-1), end},
		}[operator]
		return t.within(column, bounds[0], bounds[1]), nil
	case readable && c.byValue():
		return t.within(column, start, end), nil
	}
	texts := []string{Folded(text)}
	if text == operand {
		texts = slices.DeleteFunc(strings.Split(texts[0], ","), func(text string) bool { return text == "" })
	}
	equal := t.byWord(column, fmt.Sprintf("equals %q", texts), func(word string) bool {
		var buf [128]byte
		return slices.Contains(texts, string(appendFolded(buf[:0], word)))
	})
	// status:active does not mean inactive, but status:act finds both.
	if operator != ":" || t.matching(equal).count() > 0 {
		return equal, nil
	}
	return t.containing(column, texts), nil
}

// textOrder tests for cells that sort before or after a text.
func (t *Table) textOrder(column int, operator, text string) test {
	bound, r := appendTextKey(nil, Folded(text)), &t.columns[column].reading
	return t.byWord(column, fmt.Sprintf("%s %q", operator, text), func(word string) bool {
		order := bytes.Compare(appendTextKey(nil, Folded(word)), bound)
		return !r.lacks(word) && strings.Contains(operator, [...]string{"<", "=", ">"}[order+1])
	})
}
