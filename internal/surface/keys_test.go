package surface

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// keysOf checks that the keys are unique. It returns each node's key and its containers', by its title or action.
func keysOf(t *testing.T, tree Tree) map[string]string {
	t.Helper()
	paths, named := map[string]string{}, map[string]string{}
	for n, above := range tree.root.all {
		key := n.Key()
		if key == "" || paths[key] != "" {
			t.Fatalf("key %q is missing or used twice in %s", key, tree)
		}
		if paths[key] = "/" + key; len(above) > 0 {
			paths[key] = paths[lastOf(above).Key()] + paths[key]
		}
		if name := n.text("title") + n.text("action"); name != "" {
			named[name] = paths[key] + " " + n.text("sig")
		}
	}
	return named
}

// The page keeps a node's state only if its key, and those of all its containers, stay the same.
func TestKeysSurviveChangesToSiblings(t *testing.T) {
	stateful := []string{
		`{"type":"form","action":"n#","fields":["x"]}`,
		`{"type":"button","action":"n#","label":"Go"}`,
		`{"type":"table","title":"n#","columns":["c#"]}`,
		`{"type":"card","id":"i#","title":"n#","children":["x"]}`,
		`{"type":"card","children":["x",{"type":"form","action":"n#","fields":["x"]}]}`,
		`{"type":"stack","children":[{"type":"columns","children":[{"type":"table","title":"n#","columns":["c#"]}]}]}`,
	}
	parts := append(stateful, `"text #"`, `{"type":"card","children":["#"]}`, `{"type":"stack","children":["#"]}`)
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		children := []string{`{"type":"form","action":"kept","fields":["x"]}`}
		var tree Tree
		for step := range 20 {
			part := strings.ReplaceAll(parts[random.IntN(len(parts))], "#", fmt.Sprint(step))
			children = slices.Insert(children, random.IntN(len(children)+1), part)
			switch i, j := random.IntN(len(children)), random.IntN(len(children)); {
			case step%3 == 0:
				children[i], children[j] = children[j], children[i]
			case step%3 == 1 && !strings.Contains(children[i], "kept"):
				children = slices.Delete(children, i, i+1)
			}
			before := keysOf(t, tree)
			tree, _ = draw(t, "["+strings.Join(children, ",")+"]", tree)
			for name, path := range keysOf(t, tree) {
				if old, ok := before[name]; ok && old != path {
					t.Fatalf("seed %d, step %d: %s went from %s to %s", seed, step, name, old, path)
				}
			}
		}
	}
}
