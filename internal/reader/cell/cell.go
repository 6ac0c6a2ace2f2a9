// Package cell writes the values of typed formats as JSON, in the spellings that package dataset reads back exactly, and
// makes a table of them.
package cell

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Null is a cell with no value.
const Null = "null"

// AppendText appends a JSON string. It escapes only what it must, so that rows take no more room than their text.
func AppendText(dst []byte, s string) []byte {
	s = strings.ToValidUTF8(s, "\uFFFD")
	dst = append(dst, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = fmt.Appendf(dst, `\u%04x`, c)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// maxHex is how many bytes of a binary value are shown.
const maxHex = 32

// AppendBytes appends bytes as their text if they are text, and else as the start of their hexadecimal digits.
func AppendBytes(dst, b []byte) []byte {
	binary := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }
	switch s := string(b); {
	case utf8.ValidString(s) && !strings.ContainsFunc(s, binary):
		return AppendText(dst, s)
	case len(b) > maxHex:
		return fmt.Appendf(dst, `"0x%x… (%d bytes)"`, b[:maxHex], len(b))
	}
	return fmt.Appendf(dst, `"0x%x"`, b)
}

// AppendFloat appends the fewest digits that give back a float of 32 or 64 bits. NaN is no value.
func AppendFloat(dst []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, Null...)
	case math.IsInf(f, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(dst, `"-Infinity"`...)
	case size == 0:
		return append(dst, '0')
	case size < 1e-7 || size >= 1e21:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

// Tidy removes the error that arithmetic leaves in a float's last digits, as in 0.30000000000000004. A number that
// needs all its digits keeps them.
func Tidy(f float64) float64 {
	var buf [32]byte
	digits := strconv.AppendFloat(buf[:0], math.Abs(f), 'e', 14, 64)
	if f == math.Trunc(f) || len(digits) < 16 || string(digits[14:16]) != "00" {
		return f
	}
	tidy, _ := strconv.ParseFloat(string(digits), 64) // it was written just now
	return math.Copysign(tidy, f)
}

// Layouts of times. They sort as text, and SQLite's date functions read them.
const (
	Date     = time.DateOnly
	Clock    = "15:04:05.999999999"
	DateTime = Date + " " + Clock
	Instant  = time.RFC3339Nano
)

// AppendTime appends a time in one of the layouts.
func AppendTime(dst []byte, t time.Time, layout string) []byte {
	return append(t.AppendFormat(append(dst, '"'), layout), '"')
}
