package canvas

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/fault"
)

const maxInstanceID = 128

// slug returns the valid instance id that is nearest to text, in at most limit bytes.
func slug(text string, limit int) string {
	text = strings.Map(func(c rune) rune {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '.' || c == '_' {
			return c
		}
		return '-'
	}, text)
	text = strings.TrimLeft(text, "._-")
	return cmp.Or(text[:min(len(text), limit)], "canvas")
}

// checkInstanceID accepts an empty id, which asks us to choose.
func checkInstanceID(id string) error {
	if nearest := slug(id, maxInstanceID); id != "" && id != nearest {
		return fault.New(CodeInstanceIDInvalid, "The instance id %.200q is not valid. Use up to %d letters, digits, "+
			`".", "_" and "-", starting with a letter or digit, such as %q; or leave it out.`, id, maxInstanceID, nearest)
	}
	return nil
}

func (r *Registry) newInstanceID(canvasID string) string {
	stem := slug(canvasID, maxInstanceID/2)
	for n := 1; ; n++ {
		if id := stem + "-" + strconv.Itoa(n); r.panel(id) == nil {
			return id
		}
	}
}

// sameInput compares inputs by value, so the order of members does not matter. Numbers are compared
// by their digits, since long ids differ beyond a float's precision. No input is the same as {}.
func sameInput(a, b json.RawMessage) bool {
	decode := func(raw json.RawMessage) (value any, ok bool) {
		if len(raw) == 0 {
			return map[string]any{}, true
		}
		dec := json.NewDecoder(bytes.NewReader(raw))
		dec.UseNumber()
		err := dec.Decode(&value)
		return value, err == nil
	}
	if bytes.Equal(a, b) {
		return true
	}
	x, okX := decode(a)
	y, okY := decode(b)
	return okX && okY && reflect.DeepEqual(x, y)
}
