package dataset

import (
	"encoding/json"
	"hash/fnv"
	"hash/maphash"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// A row's id is a digest of its content, a dot, and the count of equal rows above it. So it follows the row
// when others come, go or move, and names nothing once the row has changed.

// IDs returns the ids of the rows at some positions.
func (t *Table) IDs(rows []int) []string {
	// Every window needs them, so rows are told apart by a quick hash, and few are looked at.
	var maybe [1 << 16]bool
	above, places, last := map[string]int{}, map[int]int{}, -1
	for i, row := range rows {
		maybe[quickHash(t.rows[row])], above[t.rows[row]], places[row], last = true, 0, i, max(last, row)
	}
	ids := make([]string, len(rows))
	for row, hash := range t.hashed(last + 1) {
		if !maybe[hash] {
			continue
		}
		if n, wanted := above[t.rows[row]]; wanted {
			if i, ok := places[row]; ok {
				ids[i] = id(digestOf(t.rows[row]), n)
			}
			above[t.rows[row]]++
		}
	}
	return ids
}

func quickHash(row string) uint16 { return uint16(maphash.String(wordSeed, row)) }

// hashed returns the quick hashes of the first n rows.
func (t *Table) hashed(n int) []uint16 {
	if from := len(t.hashes); from < n {
		t.hashes = extended(t.hashes, n)
		inParallel(spans(from, n), func(_ int, s span) {
			for i := s.from; i < s.to; i++ {
				t.hashes[i] = quickHash(t.rows[i])
			}
		})
	}
	return t.hashes[:n]
}

// Find returns the position of the row with each id, or -1 where there is none.
func (t *Table) Find(ids []string) []int {
	above, found := map[uint64]int{}, map[string]int{}
	for _, id := range ids {
		text, _, _ := strings.Cut(id, ".")
		digest, _ := strconv.ParseUint(text, 36, 64) // what is no digest matches no id below
		above[digest], found[id] = 0, -1
	}
	for row, digest := range t.digested() {
		if n, wanted := above[digest]; wanted {
			if _, ok := found[id(digest, n)]; ok {
				found[id(digest, n)] = row
			}
			above[digest]++
		}
	}
	rows := make([]int, len(ids))
	for i, id := range ids {
		rows[i] = found[id]
	}
	return rows
}

func id(digest uint64, above int) string {
	return strconv.FormatUint(digest, 36) + "." + strconv.Itoa(above)
}

// digestOf is the same in every process, since the ids in drafts and comments are stored.
func digestOf(row string) uint64 {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(row)) // a hash takes all it is given
	return sum.Sum64()
}

func (t *Table) digested() []uint64 {
	from := len(t.digests)
	t.digests = extended(t.digests, len(t.rows))
	inParallel(spans(from, len(t.rows)), func(_ int, s span) {
		for i := s.from; i < s.to; i++ {
			t.digests[i] = digestOf(t.rows[i])
		}
	})
	return t.digests
}

// Record returns a row as the JSON object that goes into a message.
func (t *Table) Record(row int) json.RawMessage {
	if r, ok := t.syntax.(recorder); ok {
		if record := r.record(t.rows[row]); record != nil {
			return record
		}
	}
	var record jsonx.Object
	for i, value := range t.Values(row) {
		record = record.With(t.columns[i].name, value)
	}
	return jsonx.Marshal(record)
}

// Values returns a row's cells in every column: strings as typed or, where the row is JSON, the values that it has.
func (t *Table) Values(row int) []any {
	values := make([]any, len(t.columns))
	if rows, ok := t.syntax.(jsonRows); ok {
		rows.each(t.rows[row], func(i int, v gjson.Result) bool {
			if values[i] = jsonText(v); v.Type != gjson.String && json.Valid([]byte(v.Raw)) {
				values[i] = json.RawMessage(v.Raw)
			}
			return true
		})
		return values
	}
	cells := make([]string, len(t.columns))
	t.syntax.split(t.rows[row], cells)
	for i, cell := range cells {
		values[i] = cell
	}
	return values
}
