package dataset

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// An amount is a number as a person writes it: "$1,200", "(4.50)", "4.2 GB" or "11m 04s". ui/src/table/values.ts
// reads the commonest of these in inline tables.
type amount struct {
	value float64
	// unit is the size of its unit, in seconds, bytes or ones.
	unit float64
	// shows is the decimal separator that its spelling implies, eitherSeparator, or 0 if it has no separator.
	shows byte
}

const (
	// eitherSeparator marks a number like 1,234, whose separator may group thousands or start a fraction.
	eitherSeparator = '?'
	// longestValue is the length of the longest cell that may be a number or a date.
	longestValue = 64
)

// parseAmount reads a cell. The decimal separator matters only where the cell leaves that open.
func parseAmount(cell string, decimal byte) (amount, bool) {
	if len(cell) > longestValue {
		return amount{}, false
	}
	s := strings.TrimSpace(cell)
	if !isASCII(s) {
		s = strings.ReplaceAll(strings.ReplaceAll(norm.NFKC.String(s), "−", "-"), "’", "'")
	}
	negative, money := false, false
	if len(s) > 2 && s[0] == '(' && s[len(s)-1] == ')' {
		s, negative = s[1:len(s)-1], true
	}
	if s != "" && (s[0] == '-' || s[0] == '+') {
		s, negative = s[1:], negative || s[0] == '-'
	}
	if s != "" && !isDigit(s[0]) {
		if s, money = cutCurrency(s); money {
			s = strings.TrimPrefix(s, " ")
			if rest, ok := strings.CutPrefix(s, "-"); ok {
				s, negative = rest, true
			}
		}
	}
	a, rest, ok := cutNumber(s, decimal)
	switch {
	case !ok || rest == "" || rest == "." && a.shows == 0:
	case rest == "-":
		negative = true
	default:
		unit := strings.TrimSuffix(strings.TrimPrefix(rest, " "), " ago")
		if isUnit(unit) {
			a.unit = unitSize(unit, money || unit == "B" && a.value != math.Trunc(a.value)) // there are no half bytes
		} else {
			a, ok = parseDuration(s)
		}
	}
	if negative {
		a.value = -a.value
	}
	return a, ok && math.Abs(a.value) < maxAmount
}

// cutCurrency removes a currency's sign or code from the start of s.
func cutCurrency(s string) (rest string, ok bool) {
	if c, size := utf8.DecodeRuneInString(s); unicode.Is(unicode.Sc, c) {
		return s[size:], true
	}
	if s[0]-'A' < 26 {
		for _, code := range [...]string{"USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "US$", "R$", "A$", "C$"} {
			if rest, ok = strings.CutPrefix(s, code); ok {
				return rest, true
			}
		}
	}
	return s, false
}

// maxAmount leaves room for units and sums, so that none is infinite.
const maxAmount = 1e280

// cutNumber reads the digits, separators and exponent at the start of s.
func cutNumber(s string, decimal byte) (a amount, rest string, ok bool) {
	var buf [longestValue]byte
	digits := buf[:0]
	// The last separator, the digits before it, the kind of the earlier ones, and the digits since.
	var last, grouping byte
	before, run, i := 0, 0, 0
	for ; i < len(s); i++ {
		c := s[i]
		if isDigit(c) {
			digits, run = append(digits, c), run+1
			continue
		}
		spaced := (c == ' ' || c == '\'') && run > 0
		if c != '.' && c != ',' && !spaced || i+1 == len(s) || !isDigit(s[i+1]) {
			break
		}
		if last != 0 {
			// The previous separator groups digits: by threes or, as in India, by twos before the last three.
			if grouping != 0 && grouping != last || run != 3 && (run != 2 || c != ',' || last != ',') ||
				grouping == 0 && (before == 0 || before > 3) {
				return a, "", false
			}
			grouping = last
		}
		last, before, run = c, len(digits), 0
	}
	if len(digits) == 0 {
		return a, "", false
	}

	a.unit = 1
	fraction := 0
	mayGroup := run == 3 && before > 0 && (grouping != 0 || before <= 3 && digits[0] != '0')
	switch {
	case last == 0:
	case last == ' ' || last == '\'':
		if !mayGroup || grouping != 0 && grouping != last {
			return a, "", false
		}
	case last == grouping:
		if a.shows = '.' + ',' - last; !mayGroup { // the other of the two
			return a, "", false
		}
	case mayGroup && grouping == 0:
		if a.shows = eitherSeparator; last == decimal {
			fraction = run
		}
	default:
		a.shows, fraction = last, run
	}
	exponent, rest := cutExponent(s[i:])
	a.value = scaled(digits, exponent-fraction)
	return a, rest, true
}

func cutExponent(s string) (int, string) {
	if len(s) < 2 || s[0]|0x20 != 'e' {
		return 0, s
	}
	end := 2
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	exponent, err := strconv.ParseInt(s[1:end], 10, 16)
	if err != nil {
		return 0, s
	}
	return int(exponent), s[end:]
}

// scaled returns the float nearest to digits times a power of ten.
func scaled(digits []byte, exponent int) float64 {
	if len(digits) > 15 || exponent > 0 || exponent < -22 {
		value, _ := strconv.ParseFloat(string(digits)+"e"+strconv.Itoa(exponent), 64) // out of range, it is infinite
		return value
	}
	// Both operands are exact, so the quotient is rounded correctly.
	var n int64
	for _, d := range digits {
		n = n*10 + int64(d-'0')
	}
	return float64(n) / math.Pow10(-exponent)
}

func isUnit(s string) bool {
	return utf8.RuneCountInString(s) <= 8 && !strings.ContainsFunc(s, func(c rune) bool {
		return !unicode.In(c, unicode.L, unicode.Sc) && c != '%' && c != '°' && c != '/'
	})
}

func unitSize(unit string, money bool) float64 {
	switch {
	case money && (strings.EqualFold(unit, "b") || strings.EqualFold(unit, "bn")):
		return 1e9
	case money && unit == "m":
		return 1e6
	}
	if size := seconds(unit); size != 0 {
		return size
	}
	prefix, binary := strings.CutSuffix(strings.TrimRight(unit, "Bb"), "i")
	power := strings.Index("KMGT", strings.Replace(prefix, "k", "K", 1)) + 1
	switch {
	case len(prefix) != 1 || power == 0:
		return 1
	case binary:
		return math.Pow(1024, float64(power))
	}
	return math.Pow(1000, float64(power))
}

// seconds returns the length of a unit of time, and 0 for any other word.
func seconds(unit string) float64 {
	switch unit {
	case "ns":
		return 1e-9
	case "us", "μs":
		return 1e-6
	case "ms":
		return 1e-3
	case "s":
		return 1
	case "m", "min", "mins", "minute", "minutes":
		return 60
	case "h", "hr", "hrs", "hour", "hours":
		return 3600
	case "d", "day", "days":
		return 86_400
	case "week", "weeks":
		return 604_800
	case "month", "months":
		return 2_629_800
	case "year", "years":
		return 31_557_600
	}
	return 0
}

// parseDuration reads a time in several units, such as "1h 5m", as seconds.
func parseDuration(s string) (amount, bool) {
	total := amount{unit: 1}
	for s != "" {
		part, rest, ok := cutNumber(s, '.')
		rest = strings.TrimPrefix(rest, " ")
		s = strings.TrimLeft(rest, "dhimns")
		size := seconds(rest[:len(rest)-len(s)])
		if !ok || size == 0 {
			return amount{}, false
		}
		total.value += part.value * size
		s = strings.TrimPrefix(s, " ")
	}
	return total, true
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
