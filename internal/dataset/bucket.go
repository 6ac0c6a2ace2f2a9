package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// buckets cut a column's scale into adjoining runs, which are numbered.
type buckets struct {
	// name is a period of time, or a width as a number.
	name string
	// months is set for periods of the calendar. Else bucket i starts at (i*digits + shift) / divisor, which is exact for
	// a decimal width, as multiples of 0.1 are not.
	months                 int
	digits, shift, divisor float64
	// first and count say which of them the column's values span.
	first, count int64
}

// periods are the buckets of time, from the shortest. A week starts on Monday, and 1970 did on Thursday.
var periods = []buckets{
	{name: "second", digits: 1000, divisor: 1},
	{name: "minute", digits: millisPerMinute, divisor: 1},
	{name: "hour", digits: millisPerHour, divisor: 1},
	{name: "day", digits: millisPerDay, divisor: 1},
	{name: "week", digits: 7 * millisPerDay, shift: -3 * millisPerDay, divisor: 1},
	{name: "month", months: 1},
	{name: "quarter", months: 3},
	{name: "year", months: 12},
}

// maxBucket bounds the numbers of buckets, so that floats hold their edges and keys have room for a series.
const maxBucket = 1e13

func bucketsOfWidth(width float64) buckets {
	b := buckets{name: strconv.FormatFloat(width, 'f', -1, 64), digits: width, divisor: 1}
	if _, fraction, _ := strings.Cut(b.name, "."); len(fraction) <= 15 {
		b.divisor = math.Pow10(len(fraction))
		b.digits = math.Round(width * b.divisor)
	}
	return b
}

// bucketsNamed returns the buckets that a chart asks for.
func bucketsNamed(name string, c *column) (buckets, error) {
	period := slices.IndexFunc(periods, func(b buckets) bool { return b.name == name })
	width, _ := strconv.ParseFloat(name, 64)
	switch typ := c.reading.typ; {
	case period >= 0 && (typ == Date || c.filled == 0):
		return periods[period], nil
	case width > 0 && (typ == Number || c.filled == 0):
		return bucketsOfWidth(width), nil
	case typ == Date:
		return buckets{}, fmt.Errorf("%q has dates, so its bucket is minute, hour, day, week, month, quarter or year, not %s", c.name, name)
	case typ == Number:
		return buckets{}, fmt.Errorf("%q has numbers, so its bucket is a width such as 10, not %s", c.name, name)
	}
	return buckets{}, fmt.Errorf("a bucket needs numbers or dates, and %q has text such as %q", c.name, c.example())
}

// bucketsFor returns round buckets for a column's values, as many as are wanted or somewhat fewer.
func bucketsFor(v *vector, wanted int) buckets {
	least, most := v.bounds()
	if least > most {
		least, most = 0, 0
	}
	if v.reading.typ == Date {
		days := allMidnights(v.values)
		for _, b := range periods {
			if b.of(most)-b.of(least) < int64(2*wanted) && (!days || b.days()) {
				return b
			}
		}
		return periods[len(periods)-1]
	}
	rough := max((most-least)/float64(wanted), max(-least, most)*1e-12)
	if !v.fractions || least == most {
		rough = max(rough, 1)
	}
	power := int(math.Floor(math.Log10(rough)))
	for _, digit := range []string{"1", "2", "5"} {
		if width, _ := strconv.ParseFloat(fmt.Sprint(digit, "e", power), 64); width >= rough {
			return bucketsOfWidth(width)
		}
	}
	return bucketsOfWidth(math.Pow10(power + 1))
}

// width is that of the shortest, if they differ.
func (b *buckets) width() float64 {
	if b.months > 0 {
		return float64(b.months*61/2-2) * millisPerDay
	}
	return b.digits / b.divisor
}

// days reports whether buckets of time start at midnight.
func (b *buckets) days() bool { return b.width() >= millisPerDay }

func (b *buckets) start(i int64) float64 {
	if b.months > 0 {
		return float64(time.Date(0, time.Month(int(i)*b.months+1), 1, 0, 0, 0, 0, time.UTC).UnixMilli())
	}
	return (float64(i)*b.digits + b.shift) / b.divisor
}

// of returns the bucket that a value is in.
func (b *buckets) of(value float64) int64 {
	if b.months > 0 {
		year, month, _ := time.UnixMilli(int64(math.Floor(value))).UTC().Date()
		return int64((year*12 + int(month) - 1) / b.months)
	}
	i := int64(math.Floor((value*b.divisor - b.shift) / b.digits))
	if value < b.start(i) {
		return i - 1
	} else if value >= b.start(i+1) {
		return i + 1
	}
	return i
}

// cover makes the buckets span a column's values.
func (b *buckets) cover(v *vector) error {
	least, most := v.bounds()
	if least > most {
		return nil
	}
	if max(-least, most)/b.width() > maxBucket {
		return fmt.Errorf("a bucket of %s is too narrow for values as large as %g", b.name, max(-least, most))
	}
	b.first = b.of(least)
	b.count = b.of(most) - b.first + 1
	return nil
}

// grouper puts a row in the slot of its bucket, counted from the first. A row without a value is in the one after the last.
func (b *buckets) grouper(values []float64) grouper {
	size := uint64(b.count + 1)
	if b.months == 0 || b.count == 0 {
		scale, origin := 1/b.width(), b.start(b.first)
		// Only a value within this of an edge can be on its other side by rounding.
		margin := 1e-15*math.Abs(float64(b.first)) + 1e-15*float64(b.count) + 1e-9
		return grouper{size, func(rows []uint32, keys []uint64) {
			for i, row := range rows {
				at := (values[row] - origin) * scale
				slot := int64(at)
				if rest := at - float64(slot); math.IsNaN(at) {
					slot = b.count
				} else if (rest < margin || rest > 1-margin) && values[row] != float64(slot+b.first)*b.digits/b.divisor+b.shift {
					slot = b.of(values[row]) - b.first
				}
				keys[i] = keys[i]*size + uint64(slot)
			}
		}}
	}
	// Months differ in length, so each day has its slot in a table.
	var slots []uint32
	origin := b.start(b.first)
	for i := range b.count {
		for end := int((b.start(b.first+i+1) - origin) / millisPerDay); len(slots) < end; {
			slots = append(slots, uint32(i))
		}
	}
	return grouper{size, func(rows []uint32, keys []uint64) {
		for i, row := range rows {
			slot := size - 1
			if value := values[row]; !math.IsNaN(value) {
				slot = uint64(slots[uint64(int64(value-origin))/millisPerDay])
			}
			keys[i] = keys[i]*size + slot
		}
	}}
}
