package dataset

import (
	"strings"
	"time"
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
	clock    time.Duration
	hasClock bool
}

// eitherOrder marks a date like 01/02/2026.
const eitherOrder = "?"

// A spreadsheet keeps a date as a count of days. These are the counts for 1970 and 2070.
const firstSerial, lastSerial = 25569, 62094

// serialDate returns the day that a spreadsheet means by a count.
func serialDate(days float64) string {
	return time.Date(1970, 1, 1+int(days)-firstSerial, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// scanDate takes a cell apart, and reports whether it is a date in any order.
func scanDate(cell string) (d date, ok bool) {
	if len(cell) < len("1/2/26") || len(cell) > longestValue {
		return d, false
	}
	for s := cell; s != ""; {
		switch c := s[0]; {
		case isDigit(c):
			s, ok = d.cutNumber(s)
		case isLetter(c):
			s, ok = d.cutWord(s)
		case c >= utf8.RuneSelf:
			mark, size := utf8.DecodeRuneInString(s)
			s, ok = s[size:], strings.ContainsRune("年月日년월일\u00a0", mark)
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
	if len(s) > 1 && (s[0] == '.' || s[0] == ',') && isDigit(s[1]) {
		s = s[1:]
		for place := time.Second / 10; s != "" && isDigit(s[0]); s, place = s[1:], place/10 {
			d.clock += time.Duration(s[0]-'0') * place
		}
	}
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
	return d.cutOffset(strings.TrimPrefix(strings.TrimPrefix(s, "GMT"), "UTC")), true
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
	d.clock -= offset
	return rest
}

func (d *date) cutWord(s string) (rest string, ok bool) {
	end := 1
	for end < len(s) && isLetter(s[end]) {
		end++
	}
	word, rest := s[:end], s[end:]
	switch word {
	case "T", "Z", "at", "st", "nd", "rd", "th":
		return rest, d.count > 0
	}
	abbreviates := func(name string) bool {
		return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
	}
	for month := time.January; month <= time.December && d.month == 0; month++ {
		if abbreviates(month.String()) {
			d.month = month
			return rest, true
		}
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(day.String()) {
			return rest, true
		}
	}
	// A zone's abbreviation does not say its offset, so the time is taken as typed.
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
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if !ok || month < 1 || month > 12 || day < 1 || day > 28 && t.Day() != day {
		return 0, false
	}
	return float64(t.Unix())*1e3 + float64(d.clock)/1e6, true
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
