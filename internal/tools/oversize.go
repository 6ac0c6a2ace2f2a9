package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/jsonx"
)

const (
	// usualBudget is for an agent whose own limit is not known.
	usualBudget = 30_000
	// besideResult is the room that is left for the note on the cut, and for what else rides on a result.
	besideResult = 1500
	// maxBinaryBytes is what, in base64, still fits the 5 MB that Claude's API allows a picture.
	maxBinaryBytes = 3_700_000
)

// fit cuts what an extension has returned to what the agent can take, and says which file has all of it.
func (c *call) fit(r result) result {
	budget := cmp.Or(c.Agent.ResultBudget, usualBudget) - besideResult
	var cuts []string
	keep := func(what, suffix string, whole []byte) {
		path, err := c.Host.Save("results", "result-*"+suffix, whole)
		if err != nil {
			path = "no file, since it could not be saved: " + err.Error()
		}
		cuts = append(cuts, fmt.Sprintf("%s. All %d bytes are in %s", what, len(whole), path))
	}
	for i, field := range r.fields {
		if encoded := jsonx.Marshal(field.Value); len(encoded) > budget {
			text, suffix := string(encoded), ".json"
			if value := gjson.Parse(text); value.Type == gjson.String {
				text, suffix = value.Str, ".txt"
			}
			r.fields[i].Value = head(text, budget)
			keep("Only the start of "+field.Name+" is here", suffix, []byte(text))
		}
	}
	if len(r.text) > budget {
		keep("Only the start of the text is here", ".txt", []byte(r.text))
		r.text = head(r.text, budget)
	}
	room := maxBinaryBytes
	r.binary = slices.DeleteFunc(r.binary, func(b extension.Binary) bool {
		if len(b.Data) <= room {
			room -= len(b.Data)
			return false
		}
		keep("A file was left out", exthost.Suffix(b.MIMEType), b.Data)
		return true
	})
	if len(cuts) > 0 {
		r.fields = r.fields.With("truncated", cuts)
	}
	return r
}

// head returns a start of text that takes at most limit bytes as a JSON string.
func head(text string, limit int) string {
	for size := min(limit, len(text)); ; size -= size/8 + 1 {
		if start := strings.ToValidUTF8(text[:size], ""); len(jsonx.Marshal(start)) <= limit {
			return start
		}
	}
}
