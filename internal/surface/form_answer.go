package surface

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/mail"
	"net/url"
	"path/filepath"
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
	return append(by("action", "context", "submit_label")(n), n.fields["fields"].Get("#.[name,label,type,options,when]").Raw)
}

// actOnForm checks what the user entered against the form's fields, and gives it in their order.
func actOnForm(n *Node, act Act) (answer, error) {
	entered, typed := members{}, jsonx.Object{}
	for name, value := range act.Values {
		entered[name] = gjson.ParseBytes(value)
	}
	m := Message{Origin: "form", Summary: n.text("submit_label")}
	for _, f := range shownFields(n, entered) {
		value, shown, err := f.answer(entered[f["name"].Str], act.Uploaded)
		if err == nil && f["required"].Bool() && (strings.TrimSpace(shown) == "" || value == false) {
			err = errors.New("is required")
		}
		if err != nil {
			return answer{}, fault.New(CodeFormInvalid, "%s %v.", f["label"].Str, err)
		}
		if f["secret"].Bool() && shown != "" {
			shown = "••••••••"
		}
		typed = typed.With(f["name"].Str, value)
		m.Details = append(m.Details, Detail{f["label"].Str, excerpt.Start(shown, maxDetailBytes)})
	}
	return answer{m, n.fields, typed, nil}, nil
}

type formField members

// answer returns the value for the agent, and as a person reads it.
func (f formField) answer(v gjson.Result, uploaded func(string) bool) (value any, shown string, err error) {
	typ, text := f["type"].Str, v.String()
	switch {
	case typ == "checkbox" && v.Bool():
		return true, "Yes", nil
	case typ == "checkbox":
		return false, "No", nil
	case typ == "multiselect":
		return f.choices(v.Array())
	case typ == "rank":
		return f.ranking(v.Array())
	case typ == "file":
		return f.files(v.Array(), uploaded)
	case v.Type == gjson.JSON:
		return nil, "", errors.New("takes one value")
	case typ == "number" || typ == "slider":
		return f.number(text)
	case text == "":
		return "", "", nil
	case typ == "select" || typ == "radio":
		values, shown, err := f.choices([]gjson.Result{v})
		if err != nil {
			return nil, "", err
		}
		return values[0], shown, nil
	case isTyped(typ):
		return f.moment(text)
	default:
		return text, text, cmp.Or(f.within(strconv.Itoa(utf8.RuneCountInString(text)), " characters"), f.inFormat(text))
	}
}

func (f formField) number(text string) (any, string, error) {
	if strings.TrimSpace(text) == "" && f["type"].Str == "number" {
		return nil, "", nil
	}
	number, ok := canonicalNumber(text)
	if !ok {
		return nil, "", errors.New("must be a number")
	}
	switch step := f["step"].Str; {
	case f["type"].Str == "slider" && !stepsTo(number, f["min"].Str, step).IsInt():
		return nil, "", fmt.Errorf("goes in steps of %s from %s", step, f["min"].Str)
	case f["type"].Str == "slider" || step == "" || stepsTo(number, "", step).IsInt():
		return json.Number(number), number, f.within(number, "")
	case step == "1":
		return nil, "", errors.New("must be a whole number")
	default:
		return nil, "", fmt.Errorf("must be a multiple of %s", step)
	}
}

func (f formField) moment(text string) (any, string, error) {
	typ := f["type"].Str
	if moment, ok := zoned(text); ok && typ == "datetime" {
		text = moment.Format("2006-01-02T15:04:05-07:00")
		return text, moment.Format("2006-01-02 15:04"), f.within(text, "")
	}
	c := clocks[typ]
	if moment, err := time.Parse(c.layout, text); err != nil || moment.Format(c.layout) != text {
		return nil, "", errors.New("must be " + c.wanted)
	}
	return text, text, f.within(text, "")
}

func (f formField) inFormat(text string) error {
	switch f["format"].Str {
	case "email":
		if address, err := mail.ParseAddress(text); err != nil || address.Address != text {
			return errors.New("must be an email address")
		}
	case "url":
		if address, err := url.Parse(text); err != nil || !address.IsAbs() {
			return errors.New("must be a whole URL, such as https://example.com")
		}
	}
	return nil
}

// valueOf returns an option's value for the agent, and its label.
func valueOf(option gjson.Result) (value any, label string) {
	text := option.Get("value").Str
	if value = text; option.Get("literal").Bool() {
		value = json.RawMessage(text)
	}
	return value, cmp.Or(option.Get("label").Str, text)
}

// choices returns the chosen options' values in the options' order, then what was typed under Other, and their labels.
func (f formField) choices(chosen []gjson.Result) ([]any, string, error) {
	values, left := []any{}, map[string]bool{}
	if len(chosen) == 0 {
		return values, "", nil
	}
	for _, v := range chosen {
		left[v.String()] = true
	}
	var labels []string
	for _, option := range f["options"].ForEach {
		if text := option.Get("value").Str; left[text] {
			value, label := valueOf(option)
			values, labels = append(values, value), append(labels, label)
			delete(left, text)
		}
	}
	for text := range left {
		if !f["other"].Bool() || len(left) > 1 || strings.TrimSpace(text) == "" {
			return nil, "", errors.New("has a choice that is not among its options")
		}
		values, labels = append(values, text), append(labels, text)
	}
	return values, strings.Join(labels, ", "), f.within(strconv.Itoa(len(values)), " choices")
}

func (f formField) ranking(order []gjson.Result) (any, string, error) {
	left := members{}
	for _, option := range f["options"].ForEach {
		left[option.Get("value").Str] = option
	}
	var values []any
	var lines []string
	for i, v := range order {
		if option, ok := left[v.String()]; ok {
			value, label := valueOf(option)
			values, lines = append(values, value), append(lines, fmt.Sprintf("%d. %s", i+1, label))
			delete(left, v.String())
		}
	}
	if len(left) > 0 || len(values) != len(order) {
		return nil, "", errors.New("must have each of its options once")
	}
	return values, strings.Join(lines, "\n"), nil
}

func (f formField) files(given []gjson.Result, uploaded func(string) bool) (any, string, error) {
	paths, names := []string{}, []string{}
	if len(given) == 0 {
		return paths, "", nil
	}
	for _, v := range given {
		if uploaded == nil || !uploaded(v.Str) {
			return nil, "", fmt.Errorf("has %q, which is not among this session's uploads; attach it again", clip(filepath.Base(v.Str)))
		}
		if !slices.Contains(paths, v.Str) {
			paths, names = append(paths, v.Str), append(names, filepath.Base(v.Str))
		}
	}
	return paths, strings.Join(names, ", "), f.within(strconv.Itoa(len(paths)), " files")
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

// draftOfForm returns what the user has entered in a form's shown fields, with long answers cut so that it fits in budget.
func draftOfForm(n *Node, entered members, budget int) jsonx.Object {
	answers := members{}
	for _, f := range n.fields["fields"].ForEach {
		answers[f.Get("name").Str] = f.Get("default")
	}
	maps.Copy(answers, entered)
	shown := shownFields(n, answers)
	for longest := budget; longest >= 20; longest /= 2 {
		values := jsonx.Object{}
		for _, f := range shown {
			name := f["name"].Str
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
