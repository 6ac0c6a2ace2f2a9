package exthost

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

func TestAStoredPanelOpensWholeAndNeverKeepsItsURL(t *testing.T) {
	stored, err := os.ReadFile("testdata/panel1.json")
	if err != nil {
		t.Fatal(err)
	}
	var p panel
	if err := json.Unmarshal(stored, &p); err != nil {
		t.Fatal(err)
	}
	p.Instance.URL = "http://127.0.0.1:4000/?token=secret"
	if got := p.record().Data; !bytes.Equal(got, bytes.TrimSpace(stored)) {
		t.Errorf("stored again as %s", got)
	}
}
