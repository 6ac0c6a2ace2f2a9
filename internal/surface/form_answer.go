package surface

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// meaningOfForm leaves out what only helps to fill the form in.
func meaningOfForm(n *Node) []any {
	return append(by("action", "context", "submit_label")(n), n.fields["fields"].Get("#.[name,label,type,options]").Raw)
}

// actOnForm checks what the user entered against the form's fields, and gives it in their order.
func actOnForm(n *Node, act Act) (answer, error) {
	var typed jsonx.Object
	m := Message{Origin: "form", Summary: n.text("submit_label")}
	for _, v := range n.fields["fields"].Array() {
		f := formField(v.Map())
		value, shown, err := f.answer(gjson.ParseBytes(act.Values[f["name"].Str]))
		if err == nil && f["required"].Bool() && (strings.TrimSpace(shown) == "" || value == false) {
			err = errors.New("is required")
		}
		if err != nil {
			return answer{}, fault.New(CodeFormInvalid, "%s %v.", f["label"].Str, err)
		}
		typed = typed.With(f["name"].Str, value)
		m.Details = append(m.Details, Detail{f["label"].Str, excerpt.Start(shown, maxDetailBytes)})
	}
	return answer{m, n.fields, typed, nil}, nil
}

type formField members

// answer returns the value for the agent, and as a person reads it.
func (f formField) answer(v gjson.Result) (value any, shown string, err error) {
	typ, text := f["type"].Str, v.String()
	switch {
	case typ == "checkbox" && v.Bool():
		return true, "Yes", nil
	case typ == "checkbox":
		return false, "No", nil
	case typ == "multiselect":
		return f.choices(v.Array())
	case typ == "number" && strings.TrimSpace(text) == "":
		return nil, "", nil
	case typ == "number":
		number, ok := canonicalNumber(text)
		if !ok {
			return nil, "", errors.New("must be a number")
		}
		return json.Number(number), number, f.within(number, "")
	case text == "":
		return "", "", nil
	case typ == "select" || typ == "radio":
		values, shown, err := f.choices([]gjson.Result{v})
		if err != nil {
			return nil, "", err
		}
		return values[0], shown, nil
	case typ == "date":
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return nil, "", errors.New("must be a date")
		}
		return text, text, f.within(text, "")
	default:
		return text, text, f.within(strconv.Itoa(utf8.RuneCountInString(text)), " characters")
	}
}

// choices returns the chosen options' values in the options' order, and their labels.
func (f formField) choices(chosen []gjson.Result) ([]any, string, error) {
	values := []any{}
	if len(chosen) == 0 {
		return values, "", nil
	}
	var labels []string
	for _, v := range f["options"].Array() {
		option := v.Map()
		value := option["value"].Str
		if !slices.ContainsFunc(chosen, func(c gjson.Result) bool { return c.String() == value }) {
			continue
		}
		labels = append(labels, cmp.Or(option["label"].Str, value))
		if option["literal"].Bool() {
			values = append(values, json.RawMessage(value))
		} else {
			values = append(values, value)
		}
	}
	if len(values) != len(chosen) {
		return nil, "", errors.New("has a choice that is not among its options")
	}
	return values, strings.Join(labels, ", "), f.within(strconv.Itoa(len(values)), " choices")
}

func (f formField) within(measure, unit string) error {
	if low := f["min"].Str; low != "" && compareAs(f["type"].Str, measure, low) < 0 {
		return fmt.Errorf("must be at least %s%s", low, unit)
	}
	if high := f["max"].Str; high != "" && compareAs(f["type"].Str, measure, high) > 0 {
		return fmt.Errorf("must be at most %s%s", high, unit)
	}
	return nil
}

// compareAs orders two canonical dates, or two canonical numbers of any length.
func compareAs(typ, a, b string) int {
	x, okX := new(big.Rat).SetString(a)
	y, okY := new(big.Rat).SetString(b)
	if typ == "date" || !okX || !okY {
		return strings.Compare(a, b)
	}
	return x.Cmp(y)
}

// draftOfForm returns what the user has entered in a form, with long answers cut so that it fits in budget.
func draftOfForm(n *Node, entered members, budget int) jsonx.Object {
	for longest := budget; longest >= 20; longest /= 2 {
		values := jsonx.Object{}
		for _, f := range n.fields["fields"].ForEach {
			name := f.Get("name").Str
			if v, ok := entered[name]; ok && len(v.Raw) > longest {
				values = values.With(name, excerpt.Start(plainText(v), longest))
			} else if ok {
				values = values.With(name, json.RawMessage(v.Raw))
			}
		}
		draft := jsonx.Object{}.Unless("id", n.fields["id"].Str).With("action", n.fields["action"].Str).With("values", values)
		if len(values) > 0 && len(jsonx.Marshal(draft)) <= budget {
			return draft
		}
	}
	return nil
}
