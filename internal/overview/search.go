package overview

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/store"
)

// The characters that a match has before and after the start of the word.
const matchBefore, matchAfter = 40, 120

// Found is the result of a search.
type Found struct {
	// Rows has the last used first.
	Rows []Row `json:"rows"`
	// More is set if there are older ones too.
	More bool `json:"more,omitempty"`
}

// Search returns the sessions that have every word of a text, whatever its case and accents. For no text, it returns those that have ended.
func (s *Service) Search(ctx context.Context, text string) (Found, error) {
	words, found := strings.Fields(dataset.Folded(text)), Found{Rows: []Row{}}
	all := s.Project.Everywhere()
	slices.SortFunc(all, func(a, b store.Located) int { return b.Used.Compare(a.Used) })
	for _, l := range all {
		if err := ctx.Err(); err != nil {
			return Found{}, err
		}
		if l.Running && len(words) == 0 {
			continue
		}
		row, m := rowOf(l), matcher{missing: slices.Clone(words)}
		m.read(strings.Join([]string{row.Project, row.Name, row.Branch, row.Agent, row.Title}, " "))
		if m.match = ""; len(m.missing) > 0 {
			for _, record := range l.In.Peek(l.Name, "surface", "patch", "closed", "entry", "thread") {
				m.readJSON(gjson.ParseBytes(record.Data))
			}
		}
		if len(m.missing) > 0 {
			continue
		}
		if found.More = len(found.Rows) == maxRows; found.More {
			break
		}
		row.Match = m.match
		found.Rows = append(found.Rows, row)
	}
	return found, nil
}

// placeIn returns the index of the character that is at a byte offset of the folded text.
func placeIn(text []rune, offset int) int {
	for i, r := range text {
		if offset -= len(dataset.Folded(string(r))); offset < 0 {
			return i
		}
	}
	return len(text)
}

// A matcher crosses off words as it meets them, and keeps the text around the first.
type matcher struct {
	missing []string
	match   string
}

func (m *matcher) read(text string) {
	folded := dataset.Folded(text)
	m.missing = slices.DeleteFunc(m.missing, func(word string) bool {
		before, _, found := strings.Cut(folded, word)
		if found && m.match == "" {
			characters := []rune(text)
			m.match = around(characters, placeIn(characters, len(before)))
		}
		return found
	})
}

// readJSON reads the strings of a record, apart from those that only Easel reads.
func (m *matcher) readJSON(value gjson.Result) {
	if value.Type == gjson.String {
		m.read(value.Str)
	} else if value.IsObject() || value.IsArray() {
		value.ForEach(func(key, member gjson.Result) bool {
			switch key.Str {
			case "type", "kind", "key", "id", "state", "origin", "target", "conversation", "request", "audience", "thumbnail", "envelope":
			default:
				m.readJSON(member)
			}
			return len(m.missing) > 0
		})
	}
}

func around(text []rune, at int) string {
	from, to := max(0, at-matchBefore), min(len(text), at+matchAfter)
	excerpt := strings.Join(strings.Fields(string(text[from:to])), " ")
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(text) {
		excerpt += "…"
	}
	return excerpt
}
