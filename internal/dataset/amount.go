package dataset

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/easel/easel/internal/lazy"
)

// An amount is a number as a person writes it: "$1,200", "(4.50)", "4.2 GB" or "11m 04s".
type amount struct {
	value float64
	// unit and currency are as typed. What a unit means is up to the column's [scale].
	unit, currency string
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
	s = strings.TrimPrefix(strings.TrimPrefix(s, "~"), "≈")
	if strings.HasPrefix(s, "P") && isoDuration().MatchString(s) {
		return parseDuration(strings.ToLower(strings.Replace(s[1:], "T", "", 1)))
	}
	negative, currency := false, ""
	if len(s) > 2 && s[0] == '(' && s[len(s)-1] == ')' {
		s, negative = s[1:len(s)-1], true
	}
	if s != "" && (s[0] == '-' || s[0] == '+') {
		s, negative = s[1:], negative || s[0] == '-'
	}
	if s != "" && !isDigit(s[0]) {
		if currency, s = cutCurrency(s); currency != "" {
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
	case rest[0] == ':':
		a, ok = parseClock(s)
	default:
		if unit := strings.TrimSuffix(strings.TrimPrefix(rest, " "), " ago"); isUnit(unit) {
			a.unit, a.currency = cutCurrencyEnd(unit)
		} else {
			a, ok = parseDuration(s)
			ok = ok && (!negative || a.unit != threePartClock) // in "-1 day, 23:59:59" only the day is negative
		}
	}
	if negative {
		a.value = -a.value
	}
	a.currency = cmp.Or(currency, a.currency)
	return a, ok && math.Abs(a.value) < maxAmount
}

// plainNumber reads a cell like -12.5, as programs write most, several times faster than [parseAmount].
func plainNumber(cell string) (float64, bool) {
	s := strings.TrimPrefix(cell, "-")
	if s == "" || len(s) > 15 {
		return 0, false
	}
	var n int64
	point := -1
	for i := range len(s) {
		switch c := s[i]; {
		case isDigit(c):
			n = n*10 + int64(c-'0')
		case c == '.' && point < 0 && i+1 < len(s):
			point = i
		default:
			return 0, false
		}
	}
	if len(s) < len(cell) {
		n = -n
	}
	if point < 0 {
		return float64(n), true
	}
	return float64(n) / math.Pow10(len(s)-1-point), true
}

var currencyCodes = [...]string{
	"USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "BRL", "MXN", "ZAR",
	"KRW", "SGD", "HKD", "US$", "CA$", "NZ$", "HK$", "R$", "A$", "C$", "S$", "TRY", "RUB", "ILS", "AED", "HUF", "THB", "TWD",
	"Rs.", "Rs", "Rp", "kr.", "kr", "zł",
}

// cutCurrency removes a currency's sign or code from the start of s.
func cutCurrency(s string) (currency, rest string) {
	if c, size := utf8.DecodeRuneInString(s); unicode.Is(unicode.Sc, c) {
		return s[:size], s[size:]
	}
	for i := 0; isLetter(s[0]) && i < len(currencyCodes); i++ {
		if code := currencyCodes[i]; code[0] == s[0] && strings.HasPrefix(s, code) {
			return code, s[len(code):]
		}
	}
	return "", s
}

// cutCurrencyEnd splits a unit such as "k€".
func cutCurrencyEnd(unit string) (rest, currency string) {
	for i := range unit {
		if currency, after := cutCurrency(unit[i:]); after == "" {
			return unit[:i], currency
		}
	}
	return unit, ""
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

// isoDuration matches a time like PT1H5M. Months and years have no one length.
var isoDuration = lazy.Regexp(`^P(\d+D|(\d+D)?T([\d.]+[HMS])+)$`)

// parseDuration reads a time in several units as seconds: "1h 5m", "2 days, 3:04:05" or, as ps writes that, 2-03:04:05.
func parseDuration(s string) (amount, bool) {
	total := amount{unit: "s"}
	for s != "" {
		part, rest, ok := cutNumber(s, '.')
		rest = strings.TrimPrefix(rest, " ")
		s = strings.TrimLeftFunc(rest, unicode.IsLetter)
		unit := rest[:len(rest)-len(s)]
		if unit == "m" {
			unit = "min"
		}
		if clock, isClock := parseClock(strings.TrimLeft(s, ", -")); isClock && clock.unit == threePartClock &&
			(isAmong(unit, "d day days") || strings.HasPrefix(rest, "-") && part.value < 1000) {
			return amount{value: total.value + part.value*86_400 + clock.value, unit: threePartClock}, ok
		}
		m := measureOf(unit)
		if !ok || m.kind != duration {
			return amount{}, false
		}
		total.value += part.value * m.size
		s = strings.TrimLeft(s, ", ")
	}
	return total, true
}

// parseClock reads a time like 58:10 or 1:02:03.5, in the unit of its last part.
func parseClock(s string) (amount, bool) {
	n, width := leadingInt(s)
	a := amount{value: float64(n)}
	for _, unit := range [...]string{twoPartClock, threePartClock} {
		rest, ok := strings.CutPrefix(s[width:], ":")
		if !ok {
			break
		}
		if n, width = leadingInt(rest); width != 2 || n > 59 {
			return a, false
		}
		a.value, a.unit, s = a.value*60+float64(n), unit, rest
	}
	if s = s[width:]; s == "" {
		return a, a.unit != ""
	}
	fraction, ok := plainNumber(s)
	a.value += fraction
	return a, ok && s[0] == '.' && a.unit != ""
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
