package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/easel/easel/internal/easeltest"
)

// capMiB bounds what Easel may allocate. Past it, the kernel refuses and the process dies.
const capMiB = 512

func render(component string) string { return `{"surface_id":"s","component":` + component + `}` }

func list(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func nested(levels int) string {
	return strings.Repeat(`{"type":"stack","children":[`, levels) + strings.Repeat(`]}`, levels)
}

// TestLimits passes each limit, by a little and by as much as a call can hold. Easel must name it, and go on.
func TestLimits(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	huge, err := os.Create(filepath.Join(dir, "huge.csv"))
	easeltest.Check(t, err)
	easeltest.Check(t, huge.Truncate(500_000_001))
	easeltest.Check(t, huge.Close())
	var distinct []string
	for n := range 100_000 {
		distinct = append(distinct, fmt.Sprintf(`{"c%d":1}`, n))
	}

	p := start(t, dir, fmt.Sprint("ulimit -d ", capMiB<<10))
	refuses := func(name, arguments, limit string) {
		began := time.Now()
		r, err := p.Try(t.Context(), "render_ui", arguments)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if r.Get("code").Str != "limit_exceeded" || !strings.Contains(r.Get("message").Str, limit) {
			t.Errorf("%s: got %.200s, want the limit of %s", name, r.Text(), limit)
		}
		t.Logf("%s: refused in %v", name, time.Since(began).Round(time.Millisecond))
	}
	for _, c := range []struct{ name, component, limit string }{
		{"a call of 17 MiB", `{"type":"text","content":"` + strings.Repeat("x", 17<<20) + `"}`, "16 MiB"},
		{"33 levels", nested(33), "32"},
		{"4,000 levels", nested(4000), "32"},
		{"10,001 components", `{"type":"stack","children":` + list(`{"type":"divider"}`, 10_000) + `}`, "10000"},
		{"800,000 components", `{"type":"stack","children":` + list(`{"type":"divider"}`, 800_000) + `}`, "10000"},
		{"200,001 rows", `{"type":"table","rows":` + list(`{"a":1}`, 200_001) + `}`, "200000"},
		{"4,000,000 rows", `{"type":"table","columns":["a"],"rows":` + list(`[1]`, 4_000_000) + `}`, "200000"},
		{"a column for each row", `{"type":"table","rows":[` + strings.Join(distinct, ",") + `]}`, "cells"},
		{"html of 2 MiB", `{"type":"html","html":"` + strings.Repeat("x", 2<<20+1) + `"}`, "2 MiB"},
		{"a file of 500 MB", `{"type":"table","source":"huge.csv"}`, "500 MB"},
	} {
		refuses(c.name, render(c.component), c.limit)
	}

	page := tab{Page: easeltest.Open(t, p.Draw(numberForm))}
	for n := 1; n <= 1001; n++ {
		refusal, err := page.submit(t.Context(), n)
		if want := n > 1000; err != nil || want != (refusal.Get("code").Str == "limit_exceeded") {
			t.Fatalf("waiting message %d: %v %s", n, err, refusal)
		}
	}
	easeltest.Check(t, page.Conn.CloseNow())
	for n := range 499 {
		p.Draw(fmt.Sprintf(`{"surface_id":"s%d","component":{"type":"divider"}}`, n))
	}
	refuses("501 surfaces", render(`{"type":"divider"}`), "500")

	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Cmd.Process.Pid))
	easeltest.Check(t, err)
	t.Logf("peak resident memory: %s", regexp.MustCompile(`VmHWM:\s*(.*)`).FindSubmatch(status)[1])
}
