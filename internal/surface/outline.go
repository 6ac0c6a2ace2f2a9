package surface

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/jsonx"
)

// A DraftPath names a field of the component with a key.
type DraftPath struct{ Key, Field string }

// Drafts are what the user has entered or selected and not yet sent.
type Drafts map[DraftPath]json.RawMessage

// An Outline is a tree in brief, for a model.
type Outline struct {
	// Lines has a line for each component, indented by its depth.
	Lines []string `json:"outline"`
	// Omitted counts the components for which there was no room.
	Omitted int `json:"omitted,omitempty"`
	// Drafts has each form that the user has begun to fill in.
	Drafts []jsonx.Object `json:"drafts,omitempty"`
}

// Outline describes t in about budget bytes of JSON at most. The user's work comes first, then the
// components that have an id, then the rest.
func (t Tree) Outline(drafts Drafts, budget int) Outline {
	type line struct {
		text  string
		named bool
	}
	var lines []line
	var out Outline
	byKey := map[string]members{}
	for at, value := range drafts {
		if byKey[at.Key] == nil {
			byKey[at.Key] = members{}
		}
		byKey[at.Key][at.Field] = gjson.ParseBytes(value)
	}
	forWork := budget * 2 / 3
	for n, above := range t.root.all {
		lines = append(lines, line{strings.Repeat(" ", len(above)) + n.brief(), n.fields["id"].Exists()})
		if n.kind.draft == nil || byKey[n.Key()] == nil {
			continue
		}
		if draft := n.kind.draft(n, byKey[n.Key()], forWork); draft != nil {
			size := len(jsonx.Marshal(draft)) + 1
			out.Drafts, forWork, budget = append(out.Drafts, draft), forWork-size, budget-size
		}
	}
	kept := map[int]bool{}
	for _, named := range []bool{true, false} {
		for i, l := range lines {
			if l.named != named {
				continue
			}
			size := len(jsonx.Marshal(l.text)) + 1
			if size > budget {
				break
			}
			kept[i], budget = true, budget-size
		}
	}
	for _, i := range slices.Sorted(maps.Keys(kept)) {
		out.Lines = append(out.Lines, lines[i].text)
	}
	out.Omitted = len(lines) - len(kept)
	return out
}

// brief says what a component is in one line, such as: table #runs title="Runs" columns=[job, time] rows=120
func (n *Node) brief() string {
	words := []string{n.kind.name}
	if id := n.fields["id"]; id.Exists() {
		words = append(words, "#"+id.Str)
	}
	for _, f := range n.kind.fields {
		switch v := n.fields[f.name]; {
		case f.name == "rows" && n.rows != nil:
			words = append(words, fmt.Sprintf("rows=%d", n.rows.count))
		case !v.Exists() || v.Raw == "[]" || v.Type == gjson.String && v.Str == f.fallback:
		case v.IsArray() && f.name != contextField.name:
			words = append(words, f.name+"="+briefList(v.Array()))
		case v.Type == gjson.String:
			words = append(words, fmt.Sprintf("%s='%s'", f.name, excerpt.Start(v.Str, 80)))
		default:
			words = append(words, f.name+"="+excerpt.Start(v.Raw, 80))
		}
	}
	return strings.Join(words, " ")
}

// briefList names a list's first elements.
func briefList(list []gjson.Result) string {
	var names []string
	for size := 0; len(names) < len(list) && size < 160; {
		v := list[len(names)]
		if v.IsObject() {
			v = v.Get("[key,name,action,label].0")
		}
		names = append(names, excerpt.Start(plainText(v), 40))
		size += len(names[len(names)-1]) + 2
	}
	if more := len(list) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return "[" + strings.Join(names, ", ") + "]"
}
