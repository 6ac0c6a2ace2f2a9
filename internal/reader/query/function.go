package query

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"modernc.org/sqlite"

	"github.com/easel/easel/internal/excerpt"
)

type (
	value  = driver.Value
	values = []driver.Value
)

// A function is one that other databases have and SQLite lacks. Its key in a table lists its names.
type function struct {
	// It takes from least to most arguments.
	least, most int
	// call gives NULL for any NULL, unless takesNull is set.
	call      func(args values) (value, error)
	takesNull bool
}

func scalars() map[string]function {
	all := textFunctions()
	maps.Copy(all, timeFunctions())
	return all
}

// functionNames returns the first name of each.
func functionNames() (names []string) {
	for _, key := range slices.Concat(slices.Collect(maps.Keys(scalars())), slices.Collect(maps.Keys(aggregates()))) {
		names = append(names, strings.Fields(key)[0])
	}
	slices.Sort(names)
	return names
}

func registerFunctions(d *sqlite.Driver) error {
	for names, f := range scalars() {
		for name := range strings.FieldsSeq(names) {
			impl := &sqlite.FunctionImpl{NArgs: -1, Deterministic: true, Scalar: f.named(name)}
			if f.least == f.most {
				impl.NArgs = int32(f.least)
			}
			if err := d.RegisterFunction(name, impl); err != nil {
				return err
			}
		}
	}
	for names, a := range aggregates() {
		for name := range strings.FieldsSeq(names) {
			start := func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
				return &group{aggregate: a, name: name}, nil
			}
			if err := d.RegisterFunction(name, &sqlite.FunctionImpl{NArgs: int32(a.args), Deterministic: true, MakeAggregate: start}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f function) named(name string) func(*sqlite.FunctionContext, values) (value, error) {
	return func(_ *sqlite.FunctionContext, args values) (value, error) {
		if len(args) < f.least || len(args) > f.most {
			return nil, fmt.Errorf("%s() takes %d to %d arguments", name, f.least, f.most)
		} else if !f.takesNull && slices.ContainsFunc(args, func(v value) bool { return v == nil }) {
			return nil, nil
		}
		result, err := f.call(args)
		if err != nil {
			return nil, fmt.Errorf("%s(): %w", name, err)
		}
		return result, nil
	}
}

func textOf(v value) string {
	switch v := v.(type) {
	case string:
		return v
	case []byte:
		return string(v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return fmt.Sprint(v)
}

func numberOf(v value) (float64, error) {
	switch v := v.(type) {
	case int64:
		return float64(v), nil
	case float64:
		return v, nil
	}
	f, err := strconv.ParseFloat(strings.TrimSpace(textOf(v)), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number", excerpt.Start(textOf(v), 40))
	}
	return f, nil
}

// compare orders values as SQLite does: numbers come before text.
func compare(a, b value) int {
	i, aWhole := a.(int64)
	j, bWhole := b.(int64)
	_, aFraction := a.(float64)
	_, bFraction := b.(float64)
	switch aNumber, bNumber := aWhole || aFraction, bWhole || bFraction; {
	case aWhole && bWhole:
		return cmp.Compare(i, j)
	case aNumber && bNumber:
		x, _ := numberOf(a)
		y, _ := numberOf(b)
		return cmp.Compare(x, y)
	case aNumber:
		return -1
	case bNumber:
		return 1
	}
	return strings.Compare(textOf(a), textOf(b))
}

// patterns keeps the expressions that a query has used, and starts over if each row brings its own.
type patterns map[string]*regexp.Regexp

// with makes a function of a text and a pattern. An argument at the position flags may have i, for any case.
func (p patterns) with(least, most, flags int, call func(re *regexp.Regexp, text string, args values) (value, error)) function {
	return function{least: least, most: most, call: func(args values) (value, error) {
		source := textOf(args[1])
		if flags < len(args) && strings.Contains(textOf(args[flags]), "i") {
			source = "(?i)" + source
		}
		if p[source] == nil {
			re, err := regexp.Compile(source)
			if err != nil {
				return nil, err
			} else if len(p) > 100 {
				clear(p)
			}
			p[source] = re
		}
		return call(p[source], textOf(args[0]), args)
	}}
}

func textFunctions() map[string]function {
	p := patterns{}
	matches := p.with(2, 3, 2, func(re *regexp.Regexp, text string, _ values) (value, error) { return re.MatchString(text), nil })
	backReference := regexp.MustCompile(`\\(\d)`)
	test := func(f func(text, part string) bool) function {
		return function{least: 2, most: 2, call: func(a values) (value, error) { return f(textOf(a[0]), textOf(a[1])), nil }}
	}
	change := func(f func(string) value) function {
		return function{least: 1, most: 1, call: func(a values) (value, error) { return f(textOf(a[0])), nil }}
	}
	return map[string]function{
		// This is the operator, which has the pattern first.
		"regexp":                     {least: 2, most: 2, call: func(a values) (value, error) { return matches.call(values{a[1], a[0]}) }},
		"regexp_like regexp_matches": matches,
		"regexp_extract regexp_substr": p.with(2, 4, 3, func(re *regexp.Regexp, text string, args values) (value, error) {
			part := int64(0)
			if len(args) > 2 {
				if part, _ = args[2].(int64); part < 0 || part > int64(re.NumSubexp()) {
					return nil, fmt.Errorf("the pattern has no group %d", part)
				}
			}
			if found := re.FindStringSubmatch(text); found != nil {
				return found[part], nil
			}
			return nil, nil
		}),
		"regexp_replace": p.with(3, 4, 3, func(re *regexp.Regexp, text string, args values) (value, error) {
			with := backReference.ReplaceAllString(strings.ReplaceAll(textOf(args[2]), "$", "$$"), "$${$1}")
			if len(args) > 3 && strings.Contains(textOf(args[3]), "g") {
				return re.ReplaceAllString(text, with), nil
			} else if at := re.FindStringSubmatchIndex(text); at != nil {
				return string(re.ExpandString([]byte(text[:at[0]]), with, text, at)) + text[at[1]:], nil
			}
			return text, nil
		}),
		"split_part": {least: 3, most: 3, call: func(a values) (value, error) {
			parts := strings.Split(textOf(a[0]), textOf(a[1]))
			n, err := numberOf(a[2])
			if n < 0 {
				n += float64(len(parts) + 1)
			}
			if n >= 1 && n <= float64(len(parts)) {
				return parts[int(n)-1], nil
			}
			return "", err
		}},
		"starts_with": test(strings.HasPrefix),
		"ends_with":   test(strings.HasSuffix),
		"contains":    test(strings.Contains),
		"lower":       change(func(s string) value { return strings.ToLower(s) }), // SQLite's know only ASCII
		"upper":       change(func(s string) value { return strings.ToUpper(s) }),
		"len":         change(func(s string) value { return int64(utf8.RuneCountInString(s)) }),
		"left":        sized(2, func(text []rune, n int, _ values) string { return string(text[:kept(len(text), n)]) }),
		"right":       sized(2, func(text []rune, n int, _ values) string { return string(text[len(text)-kept(len(text), n):]) }),
		"lpad": sized(3, func(text []rune, n int, a values) string {
			return padding(len(text), n, a) + string(text[:kept(len(text), max(n, 0))])
		}),
		"rpad": sized(3, func(text []rune, n int, a values) string {
			return string(text[:kept(len(text), max(n, 0))]) + padding(len(text), n, a)
		}),
		"greatest": extreme(1),
		"least":    extreme(-1),
	}
}

// maxWidth bounds the padding of one value.
const maxWidth = 1 << 20

// sized makes a function of a text and a count of characters.
func sized(most int, f func(text []rune, n int, args values) string) function {
	return function{least: 2, most: most, call: func(args values) (value, error) {
		n, err := numberOf(args[1])
		return f([]rune(textOf(args[0])), int(max(min(n, maxWidth), -maxWidth)), args), err
	}}
}

// kept returns how many characters of a text a count keeps. A negative one says how many to drop.
func kept(length, n int) int {
	if n < 0 {
		n += length
	}
	return max(min(n, length), 0)
}

func padding(length, width int, args values) string {
	fill := []rune(" ")
	if len(args) > 2 {
		fill = []rune(textOf(args[2]))
	}
	var pad []rune
	for len(fill) > 0 && length+len(pad) < width {
		pad = append(pad, fill[len(pad)%len(fill)])
	}
	return string(pad)
}

// extreme is SQLite's max or min of its arguments, but passes over NULL.
func extreme(sign int) function {
	return function{least: 1, most: 100, takesNull: true, call: func(args values) (best value, _ error) {
		for _, v := range args {
			if v != nil && (best == nil || compare(v, best)*sign > 0) {
				best = v
			}
		}
		return best, nil
	}}
}
