package dataset

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/lazy"
)

// rank returns the place of a cell of text in the order that its form has.
func (f form) rank(cell string) (float64, bool) {
	switch f {
	case versions:
		parts, ok := parseVersion(cell)
		return float64(parts[0])*1e8 + float64(parts[1])*1e4 + float64(parts[2]), ok
	case timesOfDay:
		return timeOfDay(cell)
	case calendarNames:
		return calendarRank(cell)
	case addresses:
		bits, ok := parseAddress(cell)
		return float64(binary.BigEndian.Uint64(bits[:]))*(1<<64) + float64(binary.BigEndian.Uint64(bits[8:])), ok
	}
	return 0, false
}

// timeOfDay reads a cell like 9:05 PM.
func timeOfDay(cell string) (millis float64, ok bool) {
	if len(cell) < len("9:05am") || cell[len(cell)-1]|0x20 != 'm' || !strings.Contains(cell[:3], ":") {
		return 0, false
	}
	var d date
	rest, ok := d.cutClock(cell)
	return float64(d.clock) / 1e6, ok && rest == ""
}

// periodPattern matches a quarter or a month with its year: Q1 2026, Q1'26 or, as spreadsheets write it, Jan-26.
var periodPattern = lazy.Regexp(`^(?:Q([1-4])[ '’/-]+(?:FY)?(\d{4}|\d\d)|(\pL+)(?:-| ?['’])(\d\d))$`)

// calendarRank orders names from the calendar that are no dates: Mon, January, Jan 5, Jan-26 and Q1 2026.
func calendarRank(cell string) (float64, bool) {
	if len(cell) < 3 || len(cell) > longestValue {
		return 0, false
	}
	if day := -dateWords()[Folded(strings.TrimSuffix(cell, "."))]; day > 0 {
		// Tuesday ranks with March, since "mar" is short for both.
		days, _ := epochDay(2000, int(day)+1, 1)
		return float64(days) * millisPerDay, true
	}
	switch m := periodPattern().FindStringSubmatch(cell); {
	case m == nil:
		cell += " 2000" // a leap year
	case m[1] != "":
		cell = [...]string{"Jan", "Apr", "Jul", "Oct"}[m[1][0]-'1'] + " 1 " + m[2]
	default:
		cell = m[3] + " 1 " + m[4]
	}
	d, ok := scanDate(cell)
	millis, _ := d.millis("mdy")
	return millis, ok && d.month != 0
}

// parseAddress reads an IP address, or one in memory such as 0x7f3a. 10.100.200.250 is seldom a number in thousands.
func parseAddress(cell string) (bits [16]byte, ok bool) {
	if digits, isHex := strings.CutPrefix(cell, "0x"); isHex {
		n, err := strconv.ParseUint(digits, 16, 64)
		binary.BigEndian.PutUint64(bits[8:], n)
		return bits, err == nil
	}
	if strings.Count(cell, ".") != 3 && strings.Count(cell, ":") < 2 {
		return bits, false
	}
	address, err := netip.ParseAddr(cell)
	return address.As16(), err == nil
}
