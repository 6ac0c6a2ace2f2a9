package overview

import (
	"strings"
	"testing"
)

func TestAMatchIgnoresAccentsAndIsQuotedAsWritten(t *testing.T) {
	m := matcher{missing: []string{"zurich", "strasse"}}
	m.read(strings.Repeat("é ", 200) + "Zürich, Hauptstraße")
	if want := "…" + strings.Repeat("é ", matchBefore/2) + "Zürich, Hauptstraße"; len(m.missing) > 0 || m.match != want {
		t.Errorf("%q are missing, and the match is %q", m.missing, m.match)
	}
}
