package faults

import (
	"fmt"
	"strings"
	"testing"

	"github.com/easel/easel/internal/easeltest"
)

// TestAStalledTabHoldsNobodyUp has one tab stop reading, and then sends it more than its socket and its
// queue can hold. If anything waited for that tab, a call or the other tab would wait for ever.
func TestAStalledTabHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	p := start(t, t.TempDir(), "")
	link := p.Draw(numberForm)
	stalled, live := easeltest.Open(t, link), tab{Page: easeltest.Open(t, link)}
	const renders = 90
	megabyte := strings.Repeat("x", 1<<20)
	for n := 1; n <= renders; n++ {
		p.Draw(fmt.Sprintf(`{"surface_id":"big","component":{"type":"text","content":"%d%s"}}`, n, megabyte))
		if refusal, err := live.submit(t.Context(), n); err != nil || refusal.Exists() {
			t.Fatalf("submission %d: %v %s", n, err, refusal)
		}
		if got := submissions(p.Call("wait_for_user", `{}`).Text()); len(got) != 1 || got[0] != (submission{n: n}) {
			t.Fatalf("submission %d arrived as %v", n, got)
		}
	}
	if got := stalled.Await("type", "snapshot").Get(`surfaces.#(id=="big").revision`).Int(); got != renders {
		t.Errorf("the stalled tab caught up to revision %d of %d", got, renders)
	}
}
