package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// A measure is what a unit means. Units of one kind convert into each other.
type measure struct {
	kind string
	size float64
}

// The kinds that have several units. Any other word is a kind of its own.
const (
	duration = "<time>"
	storage  = "<bytes>"
	mass     = "<mass>"
	length   = "<length>"
	multiple = "<multiple>"
)

// Units that no cell spells out.
const (
	twoPartClock   = "m:s"
	threePartClock = "h:m:s"
	hoursClock     = "h:m"
	milli          = "1/1000"
)

var measures = sync.OnceValue(func() map[string]measure {
	all := map[string]measure{}
	for kind, units := range map[string]map[string]float64{
		duration: {
			"ns": 1e-9, "us μs": 1e-6, "ms msec": 1e-3, "s sec secs second seconds m:s h:m:s": 1, "min mins minute minutes h:m": 60,
			"h hr hrs hour hours": 3600, "d day days": 86_400, "w wk week weeks": 604_800, "mo month months": 2_629_800,
			"y yr yrs year years": 31_557_600,
		},
		storage: {
			"B byte bytes": 1, "kB KB kb Kb": 1e3, "MB mb Mb": 1e6, "GB gb Gb": 1e9, "TB tb Tb": 1e12, "PB": 1e15,
			"KiB kiB Ki": 1 << 10, "MiB Mi": 1 << 20, "GiB Gi": 1 << 30, "TiB Ti": 1 << 40, "PiB Pi": 1 << 50,
		},
		mass:     {"μg": 1e-6, "mg": 1e-3, "g": 1, "kg": 1e3, "t": 1e6, "oz": 28.349523125, "lb lbs": 453.59237},
		length:   {"nm": 1e-9, "μm": 1e-6, "mm": 1e-3, "cm": 1e-2, "metre": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "mi miles": 1609.344},
		multiple: {milli: 1e-3, "k K thousand": 1e3, "M mn MM million": 1e6, "G bn billion": 1e9, "T tn trillion": 1e12},
	} {
		for names, size := range units {
			for name := range strings.FieldsSeq(names) {
				all[name] = measure{kind, size}
			}
		}
	}
	return all
})

// measureOf returns what a unit means. A rate, such as MB/s, converts into others with the same divisor.
func measureOf(unit string) measure {
	if m, ok := measures()[unit]; ok {
		return m
	}
	if above, per, isRate := strings.Cut(unit, "/"); isRate {
		m := measureOf(above)
		if above == "" || m.kind == multiple {
			return measure{"/" + per, m.size}
		}
		return measure{m.kind + "/" + per, m.size}
	}
	return measure{strings.TrimSuffix(unit, "s"), 1}
}

// A scale turns the amounts of one column into numbers of one unit. That is the unit of its first cell that has one,
// so that later rows change no earlier number. Multiples, such as 3k, are multiplied out.
type scale struct {
	measure
	// label is what to call the unit.
	label string
	// These are the units that the column means by m, B, K and a clock of two parts.
	m, b, k, clock string
}

// unitEvidence is what a column's amounts have shown of their units.
type unitEvidence struct {
	// units are in order of appearance.
	units []unitCount
	// bare counts the numbers other than 0 that have no unit, and bareFirst is set if one came before any unit.
	bare      int
	bareFirst bool
	// halfB is set by a cell like 1.5B, since there are no half bytes.
	halfB      bool
	currencies []string
}

type unitCount struct {
	unit, example string
	count         int
}

// maxUnits bounds the different units that are counted.
const maxUnits = 64

func (e *unitEvidence) observe(a amount, cell string) {
	if a.currency != "" && len(e.currencies) < 2 && !slices.Contains(e.currencies, a.currency) {
		e.currencies = append(e.currencies, a.currency)
	}
	e.halfB = e.halfB || a.unit == "B" && a.value != math.Trunc(a.value)
	switch u := e.find(a.unit); {
	case a.unit == "" && a.value != 0:
		e.bare, e.bareFirst = e.bare+1, e.bareFirst || len(e.units) == 0
	case u != nil:
		u.count++
	case a.unit != "" && len(e.units) < maxUnits:
		e.units = append(e.units, unitCount{a.unit, cell, 1})
	}
}

func (e *unitEvidence) find(unit string) *unitCount {
	if i := slices.IndexFunc(e.units, func(u unitCount) bool { return u.unit == unit }); i >= 0 {
		return &e.units[i]
	}
	return nil
}

// has reports whether a unit that has only one meaning is of a kind.
func (e *unitEvidence) has(kind string) bool {
	return slices.ContainsFunc(e.units, func(u unitCount) bool { return u.unit != "B" && measureOf(u.unit).kind == kind })
}

// Words in a column's name that say what its amounts are.
const (
	durationWords = "duration time elapsed age latency runtime uptime took wait eta ttl timeout min mins minutes secs seconds pace lap"
	lengthWords   = "length height width depth distance altitude elevation radius"
	countWords    = "revenue sales users views downloads followers population params parameters tokens valuation funding budget cost count"
	storageWords  = "bytes disk memory mem rss storage used"
)

// senses decides what the column means by the units that have several meanings. doubt says if nothing settled one.
func (e *unitEvidence) senses(name string) (s scale, doubt string) {
	s = scale{m: "m", b: "B", k: "K", clock: twoPartClock}
	if len(e.units) == 0 && len(e.currencies) == 0 {
		return s, ""
	}
	money := len(e.currencies) > 0
	switch m := e.find("m"); {
	case money:
		s.m = "M"
	case e.has(duration):
		s.m = "min"
	case e.has(length):
		s.m = "metre"
	case named(name, "cpu cpus core cores millicores"):
		s.m = milli
	case e.has(multiple) || named(name, countWords):
		s.m = "M"
	case named(name, durationWords):
		s.m = "min"
	case named(name, lengthWords):
		s.m = "metre"
	case m != nil && e.bare > 0:
		doubt = fmt.Sprintf("%q could be minutes, metres, millions or thousandths. The m is passed over; write the numbers in full", m.example)
	}
	switch b := e.find("B"); {
	case money || e.halfB || !e.has(storage) && named(name, countWords):
		s.b = "bn"
	case b == nil || e.has(storage) || !e.has(multiple) || e.find("G") != nil || named(name, storageWords):
	case e.find("K") == nil:
		s.b, doubt = "bn", fmt.Sprintf("%q could be billions or bytes. Read as billions; write KB and MB for sizes", b.example)
	default:
		doubt = fmt.Sprintf("%q could be bytes or billions. Read as bytes; write bn for billions", b.example)
	}
	if named(name, "temp temperature kelvin") {
		s.k = "kelvin"
	}
	switch c := e.find(twoPartClock); {
	case c == nil || e.find(threePartClock) != nil || named(name, "min mins minutes secs seconds pace lap"):
	case named(name, "hour hours hrs start end at clock"):
		s.clock = hoursClock
	default:
		doubt = fmt.Sprintf("%q could be minutes and seconds, or hours and minutes. Read as minutes and seconds; write h:mm:ss", c.example)
	}
	return s, doubt
}

// scale returns the scale of a column with a name, and how many of its amounts are not on it.
func (e *unitEvidence) scale(name string) (s scale, strays int) {
	s, _ = e.senses(name)
	counts := map[string]int{}
	for _, u := range e.units {
		if m := measureOf(s.meaning(u.unit)); m.kind != multiple {
			counts[m.kind] += u.count
			strays += u.count
		}
	}
	for _, u := range e.units {
		if m := measureOf(s.meaning(u.unit)); counts[m.kind] > counts[s.kind] {
			s.measure, s.label = m, u.unit
		}
	}
	switch {
	case s.kind == storage && e.bareFirst:
		s.size, s.label = 1, "B"
	case s.label == twoPartClock && s.clock == hoursClock:
		s.label = "min"
	case s.label == twoPartClock || s.label == threePartClock:
		s.label = "s"
	case s.kind == "" && len(e.currencies) == 1:
		s.label = e.currencies[0]
	case s.kind != duration && s.kind != storage && e.bare > counts[s.kind]:
		s.label = ""
	}
	return s, strays - counts[s.kind]
}

func (s *scale) meaning(unit string) string {
	switch unit {
	case "m":
		return s.m
	case "B", "b":
		return s.b
	case "K":
		return s.k
	case twoPartClock:
		return s.clock
	}
	return unit
}

// convert returns an amount in the scale's unit, unless it measures something else.
func (s *scale) convert(a amount) (float64, bool) {
	from, to := measure{multiple, 1}, cmp.Or(s.size, 1)
	if a.unit != "" {
		from = measureOf(s.meaning(a.unit))
	}
	switch {
	case from.kind == s.kind, from.kind == multiple && s.kind == storage:
	case from.kind == multiple, s.kind == "" && from.kind == storage:
		to = 1
	case s.kind == "":
		return a.value, true
	default:
		return 0, false
	}
	if from.size == to {
		return a.value, true
	}
	return tidy(a.value*from.size/to, 0), true
}

// tidy removes the error that arithmetic on fractions leaves, as in 0.30000000000000004. It keeps fifteen digits
// of x, or of the largest operand if that is larger.
func tidy(x, largest float64) float64 {
	if x == math.Trunc(x) || math.IsNaN(x) {
		return x
	}
	format, digits := byte('g'), 15
	if largest > math.Abs(x) {
		format, digits = 'f', max(14-int(math.Floor(math.Log10(largest))), 0)
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, format, digits, 64), 64)
	return x + 0 // not -0
}

// nameWords returns the words of a name like "Order date", "order_date" or "orderDate", in lower case.
func nameWords(name string) []string {
	var spaced []rune
	var last rune
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(last) {
			spaced = append(spaced, ' ')
		}
		spaced, last = append(spaced, unicode.ToLower(c)), c
	}
	return strings.FieldsFunc(string(spaced), func(c rune) bool { return !unicode.IsLetter(c) })
}

// named reports whether a name has one of some words, which are separated by spaces.
func named(name, words string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool { return isAmong(word, words) })
}

// endsIn reports whether a name's last word is one of them.
func endsIn(name, words string) bool {
	all := nameWords(name)
	return len(all) > 0 && isAmong(all[len(all)-1], words)
}

// isAmong reports whether a word is in a list that spaces separate. It is asked of many cells, and most are in none.
func isAmong(word, words string) bool {
	return strings.Contains(words, word) && strings.Contains(" "+words+" ", " "+word+" ")
}
