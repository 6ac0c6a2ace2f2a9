package dataset

import (
	"math"
	"slices"
	"strings"
)

// An aside has the rows that are not data, and so are not sorted, summed or plotted.
type aside struct {
	// units is set if the first row has the columns' units.
	units bool
	// labelled has the rows that call themselves totals, and totals those of them that are. footer has the totals that
	// end the table.
	labelled, totals, footer []int
}

func (a *aside) count() int {
	if a.units {
		return len(a.totals) + 1
	}
	return len(a.totals)
}

// without returns all rows but those of units and the given ones.
func (t *Table) without(totals []int) bitset {
	rows := allOf(len(t.rows))
	if t.aside.units {
		rows.remove(0)
	}
	for _, row := range totals {
		rows.remove(row)
	}
	return rows
}

// Aside returns the positions of the row of units, or -1, and of the totals that end the table.
func (t *Table) Aside() (units int, footer []int) {
	if t.aside.units {
		return 0, t.aside.footer
	}
	return -1, t.aside.footer
}

// startsWithUnits reports whether the first row has nothing but units, over numbers.
func (t *Table) startsWithUnits() (found bool) {
	if len(t.rows) < 2 {
		return false
	}
	first, second := make([]string, len(t.columns)), make([]string, len(t.columns))
	t.syntax.split(t.rows[0], first)
	t.syntax.split(t.rows[1], second)
	for i, cell := range first {
		unit := strings.Trim(cell, "[]()")
		switch typ := typeOf(second[i]); {
		case isBlank(unit) || isAmong(strings.ToLower(unit), "unit units"):
		case typeOf(cell) != Text || strings.Contains(unit, " ") && unit == cell:
			return false
		case typ == Number:
			found = found || unit != cell || isKnownUnit(unit)
		case typ == Text && unit == cell:
			return false
		}
	}
	return found
}

func isKnownUnit(unit string) bool {
	_, known := measures()[unit]
	rest, _ := cutCurrencyEnd(unit)
	return known || rest != unit || strings.ContainsAny(unit, "%°/²³µ") && !isMissing(unit) && unit[0] != '#' ||
		isAmong(unit, "m V mV A mA W kW MW kWh MWh Hz kHz MHz Pa hPa kPa bar psi N J kJ kcal L l ml mL ppm dB rpm mph deg degC count pcs")
}

// unit returns what a column's numbers are in.
func (t *Table) unit(column int) string {
	c := t.columns[column]
	if c.reading.typ != Number {
		return ""
	}
	if unit := c.reading.scale.label; unit != "" || !t.aside.units {
		return unit
	}
	if unit := strings.Trim(t.cell(0, column), "[]()"); !isBlank(unit) {
		return unit
	}
	return ""
}

const (
	totalWords   = "total totals subtotal sum summe gesamt gesamtsumme totaal totale totalt razem suma итого всего 合計 合计 总计"
	averageWords = "average avg mean"
)

// isTotalLabel reports whether a cell is like "Total", "Grand total:" or "**East total**".
func isTotalLabel(cell string) bool {
	if len(cell) < 3 || len(cell) > longestValue || isDigit(cell[0]) && isDigit(cell[len(cell)-1]) {
		return false
	}
	words := strings.Fields(strings.ToLower(strings.Trim(cell, "*_:= ")))
	if len(words) == 1 {
		return isAmong(words[0], totalWords) || isAmong(words[0], averageWords+" all overall sub-total")
	}
	return len(words) > 1 && (isAmong(words[0], totalWords) || isAmong(words[len(words)-1], totalWords))
}

// totalLabel returns a row's first cell that is neither blank nor a number, if that calls the row a total.
func totalLabel(cells []string) string {
	for _, cell := range cells {
		if _, isNumber := plainNumber(cell); isNumber || isBlank(cell) {
			continue
		}
		if isTotalLabel(cell) {
			return cell
		}
		break
	}
	return ""
}

func (t *Table) labelOfTotal(row int) string {
	cells := make([]string, len(t.columns))
	t.syntax.split(t.rows[row], cells)
	return totalLabel(cells)
}

// collectTotals notes the rows from a position on that call themselves totals.
func (t *Table) collectTotals(from int) {
	parts := spans(from, len(t.rows))
	found := make([][]int, len(parts))
	inParallel(parts, func(i int, s span) {
		cells := make([]string, len(t.columns))
		for row := s.from; row < s.to; row++ {
			if t.syntax.split(t.rows[row], cells); totalLabel(cells) != "" {
				found[i] = append(found[i], row)
			}
		}
	})
	t.aside.labelled = append(t.aside.labelled, slices.Concat(found...)...)
}

// findTotals decides which of the labelled rows are totals. A label is not enough, since Total is also a company.
func (t *Table) findTotals() {
	a := &t.aside
	if a.totals, a.footer = nil, nil; len(a.labelled) == 0 {
		return
	}
	proven := make([]bool, len(a.labelled))
	for j, c := range t.columns {
		if c.reading.typ == Number {
			t.checkTotals(t.vector(j, c.reading).values, proven)
		}
	}
	// Many rows with such a label, of which a few add up by chance, are a category.
	if n := len(slices.DeleteFunc(slices.Clone(proven), func(p bool) bool { return !p })); n*2 < len(proven) && len(proven) > 4 {
		clear(proven[:len(proven)-1])
	}
	for i, row := range a.labelled {
		if last := len(t.rows)-row == len(a.labelled)-i; proven[i] || last && i < 4 && t.standsApart(row) {
			a.totals = append(a.totals, row)
		}
	}
	end := len(a.totals)
	for end > 0 && a.totals[end-1] == len(t.rows)-1-(len(a.totals)-end) {
		end--
	}
	a.footer = a.totals[end:]
}

// checkTotals marks the labelled rows whose value is the sum of those since the last, of all above, or of all others.
func (t *Table) checkTotals(values []float64, proven []bool) {
	labelled := t.aside.labelled
	groups, above := make([]stats, len(labelled)+1), make([]stats, len(labelled)+2)
	for i, row := 0, 0; i < len(groups); i, row = i+1, row+1 {
		for ; row < len(values) && (i == len(labelled) || row < labelled[i]); row++ {
			groups[i].add(values[row])
		}
		above[i+1] = above[i]
		above[i+1].merge(groups[i])
	}
	for i, row := range labelled {
		aggregate := "sum"
		if named(t.labelOfTotal(row), averageWords) {
			aggregate = "avg"
		}
		for _, s := range []stats{groups[i], above[i+1], above[len(groups)]} {
			// Rounded parts need not add up exactly. A subtotal may be of one row, but then it is not the only one.
			want := s.result(aggregate)
			enough := s.numbers > 1 || s.numbers == 1 && len(labelled) > 1
			proven[i] = proven[i] || enough && want != 0 && math.Abs(values[row]-want) <= 0.011*math.Abs(want)
		}
	}
}

// standsApart reports whether a labelled row is plainly not like the one above it: its label is "Grand total" or is
// among numbers or dates, or it lacks text that the other has.
func (t *Table) standsApart(row int) bool {
	if row < 2 {
		return false
	}
	label := t.labelOfTotal(row)
	for j, c := range t.columns {
		cell := t.cell(row, j)
		if cell == label && c.reading.typ != Text || cell == "" && c.reading.typ != Number && t.cell(row-1, j) != "" {
			return named(label, totalWords+" "+averageWords)
		}
	}
	return named(label, "grand")
}
