package dataset

import (
	"cmp"
	"math"
	"slices"
)

// A stack is the groups at one place of the x axis. The key of each is its series.
type stack struct {
	slot   uint64
	groups []group
}

// fewPlaces is how many places can each have a label.
const fewPlaces = 60

// plotGroups makes a point of the rows that share a place and a series.
func (p *plotter) plotGroups(rows bitset, series grouper) {
	a := p.xAxis
	stacks := p.stacks(rows, series)
	scaled := p.onScale() && !p.reordered()
	// A bar such as "10+" or "unknown" is worth more than the gaps between the others.
	if scaled && p.Kind == "bar" && a.buckets == nil && len(stacks) <= fewPlaces {
		scaled = !slices.ContainsFunc(stacks, func(s stack) bool { return isUnreadable(a.value(s.slot)) })
	}
	if scaled || a.buckets != nil {
		stacks = p.placed(stacks)
	}
	if p.Kind == "histogram" {
		stacks = p.withEmptyBins(stacks)
	}
	p.sort(stacks)
	if stacks = p.cut(stacks); scaled {
		slices.SortFunc(stacks, func(a, b stack) int { return cmp.Compare(a.slot, b.slot) })
		scaled = p.space(stacks)
	}
	if a.buckets != nil {
		p.out.Bucket = a.buckets.name
	}
	tracks := make([][]point, len(p.out.Series))
	for i, s := range stacks {
		pt := point{x: float64(i), at: s.slot}
		if scaled {
			pt.x = a.value(s.slot)
		}
		for _, g := range s.groups {
			for j := range p.width() {
				pt.y = g.result(j, p.Aggregate)
				tracks[int(g.key)*p.width()+j] = append(tracks[int(g.key)*p.width()+j], pt)
			}
		}
	}
	p.emit(p.thinned(tracks), func(slot uint64) place {
		if slot == otherSlot {
			return place{label: "Other"}
		}
		return a.place(slot)
	})
}

func (p *plotter) stacks(rows bitset, series grouper) (stacks []stack) {
	groups := p.table.groups(rows, []grouper{p.xAxis.grouper, series}, p.yValues)
	var all group
	summed := false
	for i, start := 0, 0; i < len(groups); i++ {
		g, slot := &groups[i], groups[i].key/series.size
		all.merge(*g)
		summed = summed || slices.ContainsFunc(g.stats, func(s stats) bool { return s.numbers > 1 })
		if g.key %= series.size; i+1 == len(groups) || groups[i+1].key/series.size != slot {
			stacks, start = append(stacks, stack{slot, groups[start : i+1]}), i+1
		}
	}
	if summed && p.Aggregate == "" && p.xAxis.buckets != nil {
		p.note("The rows of each bucket are added up.")
	} else if summed && p.Aggregate == "" {
		p.note("Rows with the same %s are added up.", p.out.X)
	}
	for j := 0; p.Aggregate != "count" && j < len(all.stats); j++ {
		p.out.Notes = append(p.out.Notes, p.table.unreadableNote(p.ys[j], int(all.stats[j].unreadable))...)
	}
	return stacks
}

// placed drops the stacks that do not lie on the scale.
func (p *plotter) placed(stacks []stack) []stack {
	unplaced := 0
	stacks = slices.DeleteFunc(stacks, func(s stack) bool {
		lost := math.IsNaN(p.xAxis.value(s.slot))
		if lost {
			unplaced += s.whole().rows
		}
		return lost
	})
	p.noteUnplaced(unplaced)
	return stacks
}

func (s stack) whole() (all group) {
	for _, g := range s.groups {
		all.merge(g)
	}
	return all
}

// withEmptyBins adds the bins between a histogram's first and last that have no rows.
func (p *plotter) withEmptyBins(stacks []stack) (all []stack) {
	for _, s := range stacks {
		for len(all) > 0 && all[len(all)-1].slot+1 < s.slot {
			empty := stack{slot: all[len(all)-1].slot + 1}
			for key := range len(p.out.Series) / p.width() {
				empty.groups = append(empty.groups, group{key: uint64(key), stats: make([]stats, len(p.ys))})
			}
			all = append(all, empty)
		}
		all = append(all, s)
	}
	return all
}

// size returns what a stack is sorted by: the aggregate of all its series together, of one y or summed over all.
func (p *plotter) size(s stack, y int) float64 {
	size, whole := math.NaN(), s.whole()
	for j := range p.width() {
		if value := whole.result(j, p.Aggregate); math.IsNaN(value) || y >= 0 && y != j {
			continue
		} else if math.IsNaN(size) {
			size = value
		} else {
			size += value
		}
	}
	return size
}

// sortStacks sorts by a key as tables do. Equal stacks keep their order.
func sortStacks(stacks []stack, appendKey func(key []byte, s stack) []byte) {
	order := make([]uint32, len(stacks))
	for i := range order {
		order[i] = uint32(i)
	}
	before := slices.Clone(stacks)
	for i, from := range sortByKey(order, func(key []byte, i uint32) []byte { return appendKey(key, before[i]) }) {
		stacks[i] = before[from]
	}
}

func (p *plotter) sortBySize(stacks []stack, y int, descending bool) {
	sortStacks(stacks, func(key []byte, s stack) []byte {
		return appendCellKey(key, p.size(s, y), func() string { return "" }, descending)
	})
}

func (p *plotter) sort(stacks []stack) {
	switch a := p.xAxis; p.sortBy {
	case unsorted:
	case byX:
		sortStacks(stacks, func(key []byte, s stack) []byte {
			return appendCellKey(key, a.value(s.slot), func() string { return a.place(s.slot).label }, p.Descending)
		})
	default:
		p.sortBySize(stacks, p.sortBy, p.Descending)
	}
}

// cut keeps as many places as were asked for, and as can be drawn.
func (p *plotter) cut(stacks []stack) []stack {
	limit := cmp.Or(p.Limit, len(stacks))
	switch {
	case p.Kind == "pie":
		return p.slices(stacks)
	case p.Kind == "heatmap" || p.Kind == "bar" && p.reordered():
		limit = min(limit, maxBars)
	}
	if len(stacks) > limit {
		p.noteLimit(limit, len(stacks), "values of "+p.out.X)
	}
	return stacks[:min(limit, len(stacks))]
}

// slices keeps a pie's largest slices, or the first of its sort, and makes one more of the rest so that the shares stay true.
func (p *plotter) slices(stacks []stack) []stack {
	before := len(stacks)
	if stacks = slices.DeleteFunc(stacks, func(s stack) bool { return p.size(s, byAllYs) < 0 }); len(stacks) < before {
		p.note("Slices left out for being below zero: %s.", counted(before-len(stacks)))
	}
	if len(stacks) <= min(cmp.Or(p.Limit, maxSlices), maxSlices) {
		return stacks
	}
	keep := min(cmp.Or(p.Limit, maxSlices), maxSlices-1)
	if p.sortBy == unsorted || p.Limit == 0 {
		p.sortBySize(stacks, byAllYs, true)
		slices.SortFunc(stacks[:keep], func(a, b stack) int { return cmp.Compare(a.slot, b.slot) })
		p.sort(stacks[:keep])
	}
	rest := make([]group, len(p.out.Series)/p.width())
	for _, s := range stacks[keep:] {
		for _, g := range s.groups {
			rest[g.key].key = g.key
			rest[g.key].merge(g)
		}
	}
	p.note("Other is the %s over the remaining %s values of %s.", cmp.Or(p.Aggregate, "sum"), counted(len(stacks)-keep), p.out.X)
	return append(stacks[:keep], stack{otherSlot, slices.DeleteFunc(rest, func(g group) bool { return g.rows == 0 })})
}

// space puts the plot on the scale of its x column. It reports false for bars that would be too thin to see there.
func (p *plotter) space(stacks []stack) bool {
	xs := make([]float64, len(stacks))
	for i, s := range stacks {
		xs[i] = p.xAxis.value(s.slot)
	}
	step, dates := smallestGap(xs), p.xAxis.reading.typ == Date
	switch b := p.xAxis.buckets; {
	case b != nil:
		step = b.width()
	case p.Kind != "bar":
		step = 0
	case step == 0 && dates:
		step = millisPerDay
	case step == 0:
		step = 1
	case (xs[len(xs)-1]-xs[0])/step > float64(max(400, 20*len(xs))):
		p.note("The bars are spaced evenly, and not by their %s.", p.out.X)
		return false
	}
	p.setScale(xs)
	p.out.Step = tidy(step, 0)
	if b := p.xAxis.buckets; b != nil && dates {
		p.out.Days = b.days()
	}
	return true
}
