package query

import (
	"cmp"
	"errors"
	"math/big"
	"strconv"
	"strings"

	"modernc.org/sqlite"

	"github.com/easel/easel/internal/dataset"
)

// A column is one of a file's in SQLite, with what its values have shown.
type column struct {
	name string
	// source is its position in the file.
	source int
	typ    dataset.Type
	unit   string
	// clock is set if a date has a time.
	fractions, clock bool
	booleans, words  bool
	// stray is the first cell of a column of numbers that is not one.
	stray string
	// spelled is the first number that SQLite's cannot hold as it is written, such as 007. large is set by an integer
	// that a float cannot hold.
	spelled string
	large   bool
	// shortest is the length of the shortest number, and padded that of the longest with a zero in front.
	shortest, padded int
	// digits has the text of each float that has lost some, and "" for the others. rounded is set if two texts gave one float.
	digits  map[float64]string
	rounded bool
}

// maxExact is where floats start to skip integers.
const maxExact = 1 << 53

func (c *column) observe(v any) {
	switch v := v.(type) {
	case float64:
		c.fractions = true
	case int64:
		var buf [20]byte
		c.large = c.large || v > maxExact || v < -maxExact
		c.measure(len(strconv.AppendInt(buf[:0], v, 10)))
	case string:
		switch {
		case c.typ == dataset.Text:
			if c.words = c.words || !strings.EqualFold(v, "true") && !strings.EqualFold(v, "false"); !c.words {
				c.booleans = true
			}
		case c.typ == dataset.Date:
			c.clock = c.clock || isISO(v) && len(v) > len("2026-01-31")
		case isDecimal(v):
			c.spelled, c.fractions = cmp.Or(c.spelled, v), c.fractions || strings.Contains(v, ".")
			if c.measure(len(v)); v[0] == '0' {
				c.padded = max(c.padded, len(v))
			}
		default:
			c.stray = cmp.Or(c.stray, v)
		}
	}
}

func (c *column) measure(length int) { c.shortest = min(cmp.Or(c.shortest, length), length) }

func isDecimal(s string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(s, "-"), ".")
	return whole+fraction != "" && strings.Trim(whole+fraction, "0123456789") == ""
}

func (c *column) isBoolean() bool { return c.booleans && !c.words }

// isCode reports whether a column's whole numbers have to stay text, as 007 and those past 64 bits do.
func (c *column) isCode() bool { return c.spelled != "" && !c.fractions }

// declaration gives a column the affinity by which '5' equals 5. One fraction makes all REAL, or 3/2 would be 1 beside 3.5/2.
func (c *column) declaration() string {
	switch {
	case c.isBoolean():
		return "BOOLEAN"
	case c.typ != dataset.Number:
		return "TEXT"
	case c.isCode() && c.shortest < c.padded: // it may have both 007 and 7
		return "TEXT COLLATE " + bySpelling
	case c.isCode():
		return "TEXT COLLATE " + byValue
	case c.fractions:
		return "REAL"
	}
	return "INTEGER"
}

// convert returns a value as SQLite is to have it.
func (c *column) convert(v any) any {
	s, isText := v.(string)
	switch {
	case v == nil || c.isCode():
		return v
	case isText && c.typ == dataset.Number && !isDecimal(s):
		return nil // as text, it would count as 0 in an average and be greater than every number
	case c.fractions && (c.spelled != "" || c.large):
		return c.round(v)
	case !isText:
		return v
	case c.isBoolean():
		return len(s) == len("true")
	case c.clock && isISO(s):
		// Times compare as text, so all are spelled as SQLite's own functions spell them.
		if len(s) == len("2026-01-31") {
			return s + " 00:00:00"
		}
		return s[:10] + " " + s[11:]
	}
	return v
}

// round returns a number as a float to compute with, and keeps its digits for a result that only passes it on.
func (c *column) round(v any) float64 {
	f, _ := numberOf(v) // it is one
	text, _ := v.(string)
	if n, whole := v.(int64); whole && (n > maxExact || n < -maxExact) {
		text = strconv.FormatInt(n, 10)
	}
	if other, seen := c.digits[f]; seen && other != text {
		text, c.rounded = "", true
	} else if c.digits == nil {
		c.digits = map[float64]string{}
	}
	c.digits[f] = text
	return f
}

// Collations for numbers that are kept as text. By spelling, 007 is next to 7 and not equal to it.
const (
	byValue    = "by_value"
	bySpelling = "by_spelling"
)

func registerCollations(d *sqlite.Driver) error {
	return errors.Join(d.RegisterCollationUtf8(byValue, compareNumerals),
		d.RegisterCollationUtf8(bySpelling, func(a, b string) int { return cmp.Or(compareNumerals(a, b), strings.Compare(a, b)) }))
}

// compareNumerals orders texts by the numbers that they spell. Other texts come last.
func compareNumerals(a, b string) int {
	if isWhole := func(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }; isWhole(a) && isWhole(b) {
		a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
		return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	}
	x, _, errA := big.ParseFloat(a, 10, 512, big.ToNearestEven)
	y, _, errB := big.ParseFloat(b, 10, 512, big.ToNearestEven)
	switch {
	case errA == nil && errB == nil:
		return x.Cmp(y)
	case errA == nil:
		return -1
	case errB == nil:
		return 1
	}
	return strings.Compare(a, b)
}

func isISO(s string) bool {
	return len(s) >= 10 && s[4] == '-' && s[7] == '-' && (len(s) == 10 || len(s) >= 16 && (s[10] == 'T' || s[10] == ' ') && s[13] == ':')
}
