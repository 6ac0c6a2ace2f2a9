package canvas

import (
	"bytes"
	"cmp"
	"encoding/json"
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

func sameInput(a, b json.RawMessage) bool { return bytes.Equal(a, b) || Canonical(a) == Canonical(b) }

// Canonical returns the same text for inputs of the same value, so the order of members does not matter.
// Numbers keep their digits, since long ids differ beyond a float's precision. No input is the same as {}.
func Canonical(input json.RawMessage) string {
	if len(input) == 0 {
		return "{}"
	}
	var value any
	dec := json.NewDecoder(bytes.NewReader(input))
	dec.UseNumber()
	if dec.Decode(&value) != nil {
		return string(input)
	}
	sorted, _ := json.Marshal(value) // it came from JSON
	return string(sorted)
}
