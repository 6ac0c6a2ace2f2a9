package diff

import (
	"strings"
	"testing"
)

func BenchmarkFindInAMinifiedLine(b *testing.B) {
	d := inline(origin{now: strings.Repeat("function f(é){}", 1<<16)})
	for b.Loop() {
		if found, err := (Reading{diff: d}).Find("function", true); err != nil || found.Total != 1<<16 {
			b.Fatal(found.Total, err)
		}
	}
}
