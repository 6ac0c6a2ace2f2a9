package dataset

import (
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A date is a cell taken apart, before the order of its numbers is decided.
type date struct {
	// parts are its numbers outside the clock, and widths their counts of digits.
	parts, widths [3]int
	count         int
	// month is set if the cell names it.
	month time.Month
	// dotted and dashed say what follows its first number.
	dotted, dashed bool
	// clock is the time of day, less the zone's offset.
	clock             time.Duration
	hasClock, hasZone bool
}

// eitherOrder marks a date like 01/02/2026.
const eitherOrder = "?"

const (
	millisPerMinute = 60_000
	millisPerHour   = 60 * millisPerMinute
	millisPerDay    = 24 * millisPerHour
)

// plainDate reads a cell like 2026-01-31 or 2026-01-31T09:05:00.25Z, as programs write most, many times faster than [scanDate].
func plainDate(s string) (float64, bool) {
	if len(s) < 10 || s[4] != '-' || s[7] != '-' {
		return 0, false
	}
	two := func(i int) int {
		if !isDigit(s[i]) || !isDigit(s[i+1]) {
			return -1e5
		}
		return int(s[i]-'0')*10 + int(s[i+1]-'0')
	}
	days, ok := epochDay(two(0)*100+two(2), two(5), two(8))
	if len(s) == 10 || !ok {
		return float64(days) * millisPerDay, ok
	}
	if len(s) < 19 || s[10] != 'T' && s[10] != ' ' || s[13] != ':' || s[16] != ':' {
		return 0, false
	}
	hour, minute, second := two(11), two(14), two(17)
	clock := time.Duration(hour*3600+minute*60+second) * time.Second
	fraction, rest := cutFraction(s[19:])
	return float64(days)*millisPerDay + float64(clock+fraction)/1e6,
		uint(hour) < 24 && uint(minute) < 60 && uint(second) < 60 && (rest == "" || rest == "Z")
}

// epochDay returns the days from 1970 to a date, and whether the calendar has that date.
func epochDay(year, month, day int) (int, bool) {
	before := [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}
	if year < 1 || month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	start, end := before[month-1], before[month]
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		start, end = start+min(month/3, 1), end+min(month/2, 1)
	}
	const daysTo1970 = 719_162
	y := year - 1
	return y*365 + y/4 - y/100 + y/400 + start + day - 1 - daysTo1970, start+day <= end
}

func timeOf(millis float64) time.Time { return time.UnixMicro(int64(math.Round(millis * 1e3))).UTC() }

// isoTime writes milliseconds since the epoch in ISO 8601, with no zone.
func isoTime(millis float64, dayOnly bool) string {
	if dayOnly {
		return timeOf(millis).Format(time.DateOnly)
	}
	return timeOf(millis).Format("2006-01-02T15:04:05.999999")
}

func isMidnight(millis float64) bool { return millis == math.Floor(millis/millisPerDay)*millisPerDay }

// scanDate takes a cell apart, and reports whether it is a date in any order.
func scanDate(cell string) (d date, ok bool) {
	if strings.HasSuffix(cell, "Time)") {
		cell, _, _ = strings.Cut(cell, " (") // JavaScript spells out the zone after its offset
	}
	if len(cell) < len("1/2/26") || len(cell) > longestValue {
		return d, false
	}
	for s := cell; s != ""; {
		switch c := s[0]; {
		case isDigit(c):
			s, ok = d.cutNumber(s)
		case c >= utf8.RuneSelf || isLetter(c):
			if mark, size := utf8.DecodeRuneInString(s); strings.ContainsRune("年月日년월일\u00a0\u202f", mark) {
				s = s[size:]
			} else {
				s, ok = d.cutWord(s)
			}
		case (c == '+' || c == '-') && d.hasClock && !d.hasZone && isOffset(s[1:]):
			s = d.cutOffset(s) // git puts the year between the clock and the offset
		default:
			d.dotted = d.dotted || c == '.' && d.count == 1
			d.dashed = d.dashed || c == '-' && d.count == 1
			s, ok = s[1:], strings.IndexByte(" -/.,", c) >= 0
		}
		if !ok {
			return d, false
		}
	}
	_, ok = d.millis("mdy")
	return d, ok
}

func (d *date) cutNumber(s string) (rest string, ok bool) {
	n, width := leadingInt(s)
	rest = s[width:]
	if width <= 2 && strings.HasPrefix(rest, ":") {
		return d.cutClock(s)
	}
	if d.count == len(d.parts) || width == 3 || width > 4 {
		return "", false
	}
	d.parts[d.count], d.widths[d.count] = n, width
	d.count++
	return strings.TrimPrefix(rest, ":"), true // web servers' logs put a colon after the year
}

// cutClock reads a time of day such as 9:05, 09:05:30.25 PM or 09:05:30+02:00.
func (d *date) cutClock(s string) (rest string, ok bool) {
	var fields [3]int
	for i := range fields {
		n, width := leadingInt(s)
		if width == 0 || width > 2 {
			return "", false
		}
		fields[i], s = n, s[width:]
		if s, ok = strings.CutPrefix(s, ":"); !ok {
			break
		}
	}
	if d.hasClock || fields[0] > 24 || fields[1] > 59 || fields[2] > 60 {
		return "", false
	}
	fraction, s := cutFraction(s)
	d.clock += fraction
	// Recent locale data puts a narrow no-break space before AM and PM.
	s = strings.TrimPrefix(strings.TrimPrefix(s, " "), "\u202f")
	if len(s) >= 2 && s[1]|0x20 == 'm' && (s[0]|0x20 == 'a' || s[0]|0x20 == 'p') {
		if fields[0] %= 12; s[0]|0x20 == 'p' {
			fields[0] += 12
		}
		s = strings.TrimPrefix(s[2:], " ")
	}
	d.hasClock = true
	d.clock += time.Duration(fields[0]*3600+fields[1]*60+fields[2]) * time.Second
	if strings.HasPrefix(s, "GMT") || strings.HasPrefix(s, "UTC") {
		s, d.hasZone = s[3:], true
	}
	return d.cutOffset(s), true
}

// cutFraction reads the fraction of a second at the start of s, if it has one.
func cutFraction(s string) (fraction time.Duration, rest string) {
	if len(s) < 2 || s[0] != '.' && s[0] != ',' || !isDigit(s[1]) {
		return 0, s
	}
	s = s[1:]
	for place := time.Second / 10; s != "" && isDigit(s[0]); s, place = s[1:], place/10 {
		fraction += time.Duration(s[0]-'0') * place
	}
	return fraction, s
}

// isOffset reports whether s is like 0100 or 01:00, and so is no year.
func isOffset(s string) bool {
	return (len(s) == 4 || len(s) == 5 && s[2] == ':') && s[:2] <= "14"
}

func (d *date) cutOffset(s string) string {
	if s == "" || s[0] != '+' && s[0] != '-' {
		return s
	}
	hours, width := leadingInt(s[1:])
	minutes, rest := 0, s[1+width:]
	if width == 4 {
		hours, minutes = hours/100, hours%100
	} else if strings.HasPrefix(rest, ":") {
		minutes, width = leadingInt(rest[1:])
		rest = rest[1+width:]
	}
	offset := time.Duration(hours*60+minutes) * time.Minute
	if s[0] == '-' {
		offset = -offset
	}
	d.clock, d.hasZone = d.clock-offset, true
	return rest
}

func (d *date) cutWord(s string) (rest string, ok bool) {
	rest = strings.TrimLeftFunc(s, func(c rune) bool { return unicode.In(c, unicode.L, unicode.Mn) })
	word := s[:len(s)-len(rest)]
	switch word {
	case "":
		return "", false
	case "T", "at", "st", "nd", "rd", "th", "of", "er", "de", "del", "um", "à", "г", "r", "º":
		return rest, d.count > 0
	}
	if hours, known := zoneOffset(word); known && d.hasClock {
		if !d.hasZone {
			d.clock, d.hasZone = d.clock-time.Duration(hours)*time.Hour, true
		}
		return rest, true
	}
	var buf [longestValue]byte
	switch month, known := dateWords()[string(appendFolded(buf[:0], word))]; {
	case known && month < 0:
		return rest, true
	case known && (d.month == 0 || d.month == time.March): // "mar" is also Tuesday
		d.month = month
		return rest, true
	}
	// Other abbreviations stand for several zones, so the time is taken as typed.
	return rest, d.hasClock && len(word) <= 5 && word == strings.ToUpper(word)
}

// shows returns the order that the date's numbers imply, eitherOrder, or "" if the order does not matter.
func (d *date) shows() string {
	switch {
	case d.month != 0 || d.widths[0] == 4 || d.count == 2:
		return ""
	case d.parts[0] > 12 || d.dotted && d.parts[1] <= 12:
		return "dmy"
	case d.parts[1] > 12:
		return "mdy"
	case d.parts[0] == d.parts[1]:
		return ""
	}
	return eitherOrder
}

// mayStartWithYear reports whether the date is like 26-01-31.
func (d *date) mayStartWithYear() bool {
	return d.dashed && d.widths == [3]int{2, 2, 2} && d.parts[1] <= 12 && d.parts[2] <= 31
}

// millis returns the time since the epoch. The order matters only where the date leaves that open.
func (d *date) millis(order string) (float64, bool) {
	year, month, day, ok := d.calendar(order)
	days, exists := epochDay(year, month, day)
	return float64(days)*millisPerDay + float64(d.clock)/1e6, ok && exists
}

func (d *date) calendar(order string) (year, month, day int, ok bool) {
	p, named := d.parts, int(d.month)
	switch {
	case named != 0 && d.count == 1:
		return p[0], named, 1, d.widths[0] == 4
	case named != 0 && d.widths[0] == 4:
		return p[0], named, p[1], d.count == 2
	case named != 0:
		return d.year(1), named, p[0], d.count == 2 && d.widths[1] > 1
	case d.widths == [3]int{2, 4}:
		return p[1], p[0], 1, !d.dotted && p[1]/100 == 20
	case d.count == 2:
		return p[0], p[1], 1, d.widths == [3]int{4, 2} && !d.dotted
	case d.count != 3 || d.dotted && d.widths[0] != 4 && d.widths[2] != 4 && d.widths != [3]int{2, 2, 2}: // 1.10.12 is a version
		return 0, 0, 0, false
	case d.widths[0] == 4 || order == "ymd" && d.widths[2] != 4:
		return d.year(0), p[1], p[2], true
	case p[0] > 12 || order == "dmy" && p[1] <= 12:
		return d.year(2), p[1], p[0], d.widths[2] > 1
	}
	return d.year(2), p[0], p[1], d.widths[2] > 1
}

// year returns a part as a year. Two digits are read as POSIX does: 69 is 1969, and 68 is 2068.
func (d *date) year(part int) int {
	switch n := d.parts[part]; {
	case d.widths[part] == 4:
		return n
	case n >= 69:
		return 1900 + n
	default:
		return 2000 + n
	}
}

func leadingInt(s string) (n, width int) {
	for ; width < len(s) && width < 9 && isDigit(s[width]); width++ {
		n = n*10 + int(s[width]-'0')
	}
	return n, width
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
