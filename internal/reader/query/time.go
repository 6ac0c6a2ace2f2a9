package query

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/reader/cell"
)

// timeLayout is how SQLite's own functions spell a time.
const timeLayout = cell.DateTime

// timeOf reads a time in ISO 8601 as UTC.
func timeOf(text string) (t time.Time, ok bool) {
	if len(text) > len(time.DateOnly) && text[10] == 'T' {
		text = text[:10] + " " + text[11:]
	}
	if len(text) == len(time.DateOnly) {
		t, err := time.Parse(time.DateOnly, text)
		return t, err == nil
	}
	for _, layout := range []string{
		time.DateTime, time.DateTime + "Z07:00", "2006-01-02 15:04", "2006-01-02 15:04Z07:00", time.DateTime + "Z07",
		time.DateTime + "Z0700", time.DateTime + " -0700 MST", time.DateTime + " Z07:00", "2006-01",
		time.DateTime + " -0700", time.DateTime + " UTC",
	} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC(), true
		}
	}
	return t, false
}

const (
	// Smaller numbers than firstSeconds are seldom Unix times, which would lie before March 1973.
	firstSeconds = 1e8
	// Numbers from firstMillis on are Unix times in milliseconds: as seconds, they would lie after the year 5000.
	firstMillis = 1e11
)

// moment reads an argument that is a time. A number is a Unix time, or a day such as 20260131.
func moment(v value) (time.Time, error) {
	if text, ok := v.(string); ok {
		t, ok := timeOf(text)
		if !ok {
			return t, fmt.Errorf("%q is not a date in ISO 8601; leave such rows out with WHERE date(x) IS NOT NULL", excerpt.Start(text, 40))
		}
		return t, nil
	}
	n, err := numberOf(v)
	if err != nil || n <= 0 || n >= firstSeconds {
		return unixTime(n), err
	}
	t, err := time.Parse("20060102", textOf(v))
	if err != nil {
		return t, fmt.Errorf("%s is not one; write to_timestamp(x) for seconds, or datetime(x + 2415018.5) for a spreadsheet's days", textOf(v))
	}
	return t, nil
}

func unixTime(seconds float64) time.Time {
	for math.Abs(seconds) >= firstMillis && !math.IsInf(seconds, 0) {
		seconds /= 1000
	}
	return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
}

func unitOf(v value) string { return strings.TrimSuffix(strings.ToLower(textOf(v)), "s") }

func unknownUnit(unit string) error {
	return fmt.Errorf("its first argument is a unit such as 'hour', 'day', 'week', 'month', 'quarter' or 'year', and not %q",
		excerpt.Start(unit, 40))
}

// truncate returns the start of the unit that a time lies in. Weeks start on Monday.
func truncate(unit string, t time.Time) (time.Time, error) {
	year, month, day := t.Date()
	switch unit {
	case "second":
		return t.Truncate(time.Second), nil
	case "minute":
		return t.Truncate(time.Minute), nil
	case "hour":
		return t.Truncate(time.Hour), nil
	case "day":
	case "week":
		day -= (int(t.Weekday()) + 6) % 7
	case "month":
		day = 1
	case "quarter":
		month, day = month-(month-1)%3, 1
	case "year":
		month, day = 1, 1
	default:
		return t, unknownUnit(unit)
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC), nil
}

func part(unit string, t time.Time) (value, error) {
	var n int
	switch unit {
	case "year":
		n = t.Year()
	case "isoyear":
		n, _ = t.ISOWeek()
	case "quarter":
		n = int(t.Month()+2) / 3
	case "month":
		n = int(t.Month())
	case "week":
		_, n = t.ISOWeek()
	case "day":
		n = t.Day()
	case "dow", "dayofweek":
		n = int(t.Weekday())
	case "isodow":
		n = (int(t.Weekday())+6)%7 + 1
	case "doy", "dayofyear":
		n = t.YearDay()
	case "hour":
		n = t.Hour()
	case "minute":
		n = t.Minute()
	case "second":
		n = t.Second()
	case "epoch":
		return float64(t.UnixMicro()) / 1e6, nil
	default:
		return nil, unknownUnit(unit)
	}
	return int64(n), nil
}

// difference counts the starts of a unit from one time to another.
func difference(unit string, from, to time.Time) (value, error) {
	if unit == "millisecond" {
		return to.UnixMilli() - from.UnixMilli(), nil
	}
	from, _ = truncate(unit, from)
	to, err := truncate(unit, to)
	months, seconds := int64(12*(to.Year()-from.Year())+int(to.Month()-from.Month())), to.Unix()-from.Unix()
	switch unit {
	case "year":
		return months / 12, nil
	case "quarter":
		return months / 3, nil
	case "month":
		return months, nil
	case "week":
		return seconds / (7 * 86_400), nil
	case "day":
		return seconds / 86_400, nil
	case "hour":
		return seconds / 3600, nil
	case "minute":
		return seconds / 60, nil
	}
	return seconds, err
}

func timeFunctions() map[string]function {
	// of makes a function whose last argument is a time.
	of := func(args int, f func(unit string, t time.Time) (value, error)) function {
		return function{least: args, most: args, call: func(a values) (value, error) {
			if a[args-1] == "" {
				return nil, nil
			}
			t, err := moment(a[args-1])
			if err != nil {
				return nil, fmt.Errorf("its last argument is a time, and %w", err)
			} else if args == 1 {
				return f("", t)
			}
			return f(unitOf(a[0]), t)
		}}
	}
	spelled := func(layout string) function {
		return of(1, func(_ string, t time.Time) (value, error) { return t.Format(layout), nil })
	}
	now := time.Now().UTC().Format(time.DateTime)
	all := map[string]function{
		"date_trunc datetrunc": of(2, func(unit string, t time.Time) (value, error) {
			t, err := truncate(unit, t)
			if unit == "hour" || unit == "minute" || unit == "second" {
				return t.Format(timeLayout), err
			}
			return t.Format(time.DateOnly), err
		}),
		"date_part datepart": of(2, part),
		"date_diff datediff": {least: 3, most: 3, call: func(a values) (value, error) {
			if a[1] == "" {
				return nil, nil
			}
			from, err := moment(a[1])
			if err != nil {
				return nil, err
			}
			return of(2, func(unit string, to time.Time) (value, error) { return difference(unit, from, to) }).call(values{a[0], a[2]})
		}},
		"dayname":   spelled("Monday"),
		"monthname": spelled("January"),
		"to_timestamp from_unixtime": {least: 1, most: 1, call: func(a values) (value, error) {
			if n, err := numberOf(a[0]); err == nil {
				return unixTime(n).Format(timeLayout), nil
			}
			return spelled(timeLayout).call(a)
		}},
		"now": {call: func(values) (value, error) { return now, nil }},
	}
	for unit := range strings.FieldsSeq("year quarter month week day dayofweek dayofyear hour minute second epoch") {
		all[unit] = of(1, func(_ string, t time.Time) (value, error) { return part(unit, t) })
	}
	return all
}
