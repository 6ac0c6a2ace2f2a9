package surface_test

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/easel/easel/internal/surface"
)

func drawnLog(t *testing.T) surface.Tree {
	draw, err := surface.Parse(json.RawMessage(`{"surface_id":"s","component":{"type":"log","id":"l","lines":["a"]}}`), "")
	if err != nil {
		t.Fatal(err)
	}
	return draw.Tree(surface.Tree{})
}

func reviseLog(tree surface.Tree, change string) (surface.Tree, error) {
	u, err := surface.ParseUpdate(json.RawMessage(`{"surface_id":"s","updates":[{"id":"l",`+change+`}]}`), "")
	if err != nil {
		return tree, err
	}
	r, err := u.Revise(tree)
	return r.Tree, err
}

func TestAppendingToLog(t *testing.T) {
	first := drawnLog(t)
	tree := first
	for _, step := range [][2]string{
		{`"append":"b"`, "a\nb"},
		{`"append":"\""`, "a\nb\""},
		{`"append":["c\n",""]`, "a\nb\"\nc\n\n"},
		{`"set":{"height":200}`, "a\nb\"\nc\n\n"},
		{`"set":{"content":""}`, ""},
		{`"append":["d"]`, "d\n"},
	} {
		if _, err := reviseLog(tree, `"append":"never committed"`); err != nil {
			t.Fatal(err)
		}
		var err error
		if tree, err = reviseLog(tree, step[0]); err != nil {
			t.Fatal(err)
		}
		var stored struct{ Content string }
		if err := json.Unmarshal([]byte(tree.String()), &stored); err != nil || stored.Content != step[1] || !tree.SameWording(first) {
			t.Errorf("after %s: %s, %v; the wording is the same: %v", step[0], tree, err, tree.SameWording(first))
		}
	}
}

func TestLogGrowsWithoutCopyingUpToItsLimit(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tree, line := drawnLog(t), `"append":["`+strings.Repeat("x", 32<<10)+`"]`
	var err error
	for err == nil {
		tree, err = reviseLog(tree, line)
	}
	runtime.ReadMemStats(&after)
	if !strings.Contains(err.Error(), `16 MiB of content. Write the output to a file`) {
		t.Errorf("the refusal is %q", err)
	}
	// Copying it at each append would take 4 GiB.
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 1024 {
		t.Errorf("appending allocated %d MiB", used)
	}
}
