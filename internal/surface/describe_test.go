package surface

import (
	"encoding/json"
	"strings"
	"testing"
)

func drawOf(component string) json.RawMessage {
	return json.RawMessage(`{"surface_id":"s","component":` + component + "}")
}

func TestEveryComponentIsDescribedWithAValidExample(t *testing.T) {
	for _, k := range kinds {
		list, err := Describe(json.RawMessage(`{"components":["` + k.name + `"]}`))
		if err != nil || len(list) != 1 {
			t.Fatalf("%s: got %v, %v", k.name, list, err)
		}
		for _, f := range k.fields {
			if !strings.Contains(list[0].Fields, f.name) {
				t.Errorf("%s: %q lacks %s", k.name, list[0].Fields, f.name)
			}
		}
		if !json.Valid(list[0].Example) {
			t.Fatalf("%s: its example %q is not JSON", k.name, list[0].Example)
		}
		if d, err := Parse(drawOf(k.example), ""); err != nil {
			t.Errorf("%s: its example is refused: %v", k.name, err)
		} else if len(d.Repairs) > 0 || d.Root.root.kind != k {
			t.Errorf("%s: its example is a %s, with the repairs %q", k.name, d.Root.root.kind.name, d.Repairs)
		}
	}
}

func TestDescribeHasWhatTheIndexLeavesOut(t *testing.T) {
	list, err := Describe(json.RawMessage(`{"components":["Form","barchart","chart"]}`))
	if err != nil || len(list) != 2 {
		t.Fatalf("got %v, %v", list, err)
	}
	for i, field := range []string{"placeholder?", "x_label?"} {
		if !strings.Contains(list[i].Fields, field) || strings.Contains(Index(), field) {
			t.Errorf("%s belongs in %q, and not in the index", field, list[i].Fields)
		}
	}
	if _, err := Describe(json.RawMessage(`{"components":"slider"}`)); err == nil || !strings.Contains(err.Error(), "not one of card") {
		t.Errorf("an unknown type gave %v", err)
	}
}

func TestAnErrorCarriesTheExampleOfTheFaultyComponent(t *testing.T) {
	_, err := Parse(drawOf(`{"type":"card","children":[{"type":"form"},{"type":"badge","label":"ok"},{"type":"slider"}]}`), "")
	if err == nil || !strings.Contains(err.Error(), formKind.example) || strings.Count(err.Error(), "A valid ") != 1 {
		t.Errorf("a draw gave %v", err)
	}

	d, _ := Parse(drawOf(progressKind.example), "")
	u, _ := ParseUpdate(json.RawMessage(`{"surface_id":"s","updates":[{"id":"build","set":{"value":"soon"}}]}`), "")
	if _, err := u.Revise(d.Tree(Tree{})); err == nil || !strings.Contains(err.Error(), progressKind.example) {
		t.Errorf("an update gave %v", err)
	}
}

func TestAFieldThatWouldChangeWhatIsShownIsNeverDropped(t *testing.T) {
	for fields, refused := range map[string]bool{
		`"type":"table","limit":10`:                   false,
		`"type":"table","filter":{"state":"failed"}`:  true,
		`"type":"chart","x":"a","where":"n > 1"`:      true,
		`"type":"chart","x":"a","sortBy":"n"`:         false,
		`"type":"chart","x":"a","kind":"histogram"`:   false,
		`"type":"chart","x":"a","kind":"radar"`:       true,
		`"type":"table","sort":"n"`:                   false,
		`"type":"table","filter":true,"striped":true`: false,
	} {
		if _, err := Parse(drawOf(`{"source":"runs.csv",`+fields+"}"), ""); (err != nil) != refused {
			t.Errorf("%s gave %v", fields, err)
		}
	}
}
