package surface

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/lazy"
)

// The numbers, dates and times of a form are kept as the text that their inputs show.

// A clock is how the fields of one type write a moment.
type clock struct {
	layout, wanted string
	// others are the spellings that have only one reading: 01/02/2027 has two.
	others []string
}

const localLayout = "2006-01-02T15:04"

var clocks = map[string]clock{
	"date": {time.DateOnly, "a date as YYYY-MM-DD", []string{
		"2006-1-2", "2006/1/2", time.RFC3339, "2006-01-02T15:04:05", time.DateTime,
		"January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006",
	}},
	"time": {"15:04", "a time as HH:MM", []string{time.TimeOnly, "3:04 PM", "3:04PM", "3 PM", "3PM"}},
	"datetime": {localLayout, "a date and time as YYYY-MM-DDTHH:MM", []string{
		"2006-01-02T15:04:05", "2006-01-02 15:04", time.DateTime, "2006-01-02 3:04 PM", time.DateOnly,
	}},
}

func isTyped(typ string) bool { return typ == "number" || typ == "slider" || clocks[typ].layout != "" }

// readTyped reads a number, a date or a time.
func readTyped(r *reader, at, typ string, v gjson.Result) any {
	text := scalarText(v)
	c, timed := clocks[typ]
	if !timed {
		number, ok := canonicalNumber(text)
		if !ok {
			r.refuse(at, "must be a number, not %s", clip(v.Raw))
			return nil
		}
		return number
	}
	if moment, ok := zoned(text); ok && typ == "datetime" {
		return moment.Format(time.RFC3339) // the page shows it in the user's zone
	}
	for _, layout := range slices.Concat([]string{c.layout}, c.others) {
		if moment, err := time.Parse(layout, strings.ToUpper(strings.TrimSpace(text))); err == nil {
			if layout == time.DateOnly && strings.HasSuffix(at, ".max") {
				moment = moment.Add(24*time.Hour - time.Minute) // all of that day is meant
			}
			if moment.Format(c.layout) != text {
				r.repair(at, "read %q as %s", text, moment.Format(c.layout))
			}
			return moment.Format(c.layout)
		}
	}
	r.refuse(at, "must be %s, not %s", c.wanted, clip(v.Raw))
	return nil
}

// zoned reads a date and time that names its zone.
func zoned(text string) (time.Time, bool) {
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		moment, err = time.Parse(localLayout+"Z07:00", text)
	}
	return moment, err == nil
}

// compareAs orders two canonical values of a type, or two counts. A time without a zone is on the other's clock.
func compareAs(typ, a, b string) int {
	c, timed := clocks[typ]
	if !timed {
		return exact(a).Cmp(exact(b))
	}
	x, zonedX := zoned(a)
	y, zonedY := zoned(b)
	if zonedX && zonedY {
		return x.Compare(y)
	}
	return strings.Compare(a[:min(len(a), len(c.layout))], b[:min(len(b), len(c.layout))])
}

// exact returns a canonical number of any length, or 0 for "".
func exact(number string) *big.Rat {
	if x, ok := new(big.Rat).SetString(number); ok {
		return x
	}
	return new(big.Rat)
}

// stepsTo returns how many steps lead from one number to another.
func stepsTo(to, from, step string) *big.Rat {
	x := exact(to)
	return x.Quo(x.Sub(x, exact(from)), exact(step))
}

// finishSlider gives a slider a step, and a default at which it can stand.
func finishSlider(r *reader, at string, o object) {
	low, high := o.text("min"), o.text("max")
	start := cmp.Or(o.text("default"), low)
	if o["step"] == nil {
		// The largest step that reaches the default and the end, and stops somewhere on the way.
		for _, step := range []string{"1", "0.1", "0.01", "0.001", "0.0001", "0.00001", "0.000001"} {
			all := stepsTo(high, low, step)
			if o["step"] = step; all.IsInt() && all.Cmp(exact("2")) >= 0 && stepsTo(start, low, step).IsInt() {
				break
			}
		}
	}
	step := o.text("step")
	all := stepsTo(high, low, step)
	last := new(big.Rat).SetInt(new(big.Int).Quo(all.Num(), all.Denom()))
	if last.Sign() == 0 {
		r.refuse(at, "from min %s to max %s there is no room for a step of %s", clip(low), clip(high), clip(step))
		return
	}
	steps := []*big.Rat{new(big.Rat), exact(stepsTo(start, low, step).FloatString(0)), last}
	slices.SortFunc(steps, (*big.Rat).Cmp)
	stop := steps[1].Add(exact(low), steps[1].Mul(steps[1], exact(step)))
	if stop.Cmp(exact(start)) != 0 {
		digits, _ := stop.FloatPrec()
		start = stop.FloatString(digits)
		r.repair(join(at, "default"), "moved it to %s, the nearest value that the slider has", clip(start))
	}
	o["default"] = start
}

var typedNumber = lazy.Regexp(`^(?:\+|(-))?0*(\d*)(?:(\.\d+)|\.)?([eE][-+]?\d{1,3})?$`)

// canonicalNumber makes a JSON number of one that a person typed, such as "+007" or ".5", with every digit kept.
func canonicalNumber(text string) (string, bool) {
	text = strings.TrimSpace(text)
	m := typedNumber().FindStringSubmatch(text)
	if m == nil || !strings.ContainsAny(strings.TrimSuffix(text, m[4]), "0123456789") {
		return "", false
	}
	if m[2] == "" {
		m[2] = "0"
	}
	return m[1] + m[2] + m[3] + m[4], true
}
