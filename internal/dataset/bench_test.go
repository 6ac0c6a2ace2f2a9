//go:build unix

package dataset_test

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/easel/easel/internal/dataset"
)

const million = 1_000_000

func millionRows(b *testing.B) (path string, size int64) {
	path = filepath.Join(b.TempDir(), "runs.csv")
	file, err := os.Create(path)
	check(b, err)
	defer file.Close()
	w, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	fmt.Fprintln(w, "id,started,package,state,seconds")
	areas, states := []string{"payments", "orders", "Search", "auth"}, []string{"passed", "failed", "flaky"}
	for i := range million {
		started := time.Unix(1_767_225_600+random.Int64N(365*86_400), 0).UTC().Format(time.DateTime)
		fmt.Fprintf(w, "%d,%s,%s/pkg-%d,%s,%.2f\n", i, started, areas[random.IntN(4)], random.IntN(50_000),
			states[random.IntN(3)], random.Float64()*500)
	}
	check(b, w.Flush())
	size, err = file.Seek(0, io.SeekCurrent)
	check(b, err)
	return path, size
}

// barePass is the yardstick: encoding/csv over the file, keeping nothing.
func barePass(b *testing.B, path string) {
	file, err := os.Open(path)
	check(b, err)
	defer file.Close()
	for r := csv.NewReader(file); err == nil; {
		_, err = r.Read()
	}
	if !errors.Is(err, io.EOF) {
		b.Fatal(err)
	}
}

// firstScreen does what stands between a query and the rows that a page shows first.
func firstScreen(t *dataset.Table, q dataset.Query) {
	q.Columns = []int{0, 1, 2, 3, 4}
	rows, _ := t.Window(q, 0, 240)
	for _, row := range rows {
		t.Cells(row, q.Columns)
	}
	t.Summary()
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkMillionRows measures the CPU time of work on a CSV file of five columns. Each round is paired with
// a bare pass, and x-bare is the ratio of the quickest of each, which other load on the machine disturbs least.
func BenchmarkMillionRows(b *testing.B) {
	path, size := millionRows(b)
	load := func(b *testing.B) *dataset.Table {
		f := dataset.Follow(dataset.Options{})
		check(b, refresh(b, f, path))
		return f.Table()
	}
	// prepare is not timed, and returns the work that is.
	compare := func(name string, prepare func(*testing.B) func()) {
		b.Run(name, func(b *testing.B) {
			timed := func(work func()) time.Duration {
				runtime.GC()
				start := cpuTime(b)
				work()
				return cpuTime(b) - start
			}
			bare, own := time.Hour, time.Hour
			for b.Loop() {
				bare = min(bare, timed(func() { barePass(b, path) }))
				own = min(own, timed(prepare(b)))
			}
			b.ReportMetric(float64(own), "ns/op")
			b.ReportMetric(float64(bare), "bare-ns")
			b.ReportMetric(float64(own)/float64(bare), "x-bare")
		})
	}
	query := func(q dataset.Query) func(*testing.B) func() {
		return func(b *testing.B) func() {
			t := load(b)
			return func() { firstScreen(t, q) }
		}
	}
	compare("show", func(b *testing.B) func() { return func() { firstScreen(load(b), dataset.Query{}) } })
	for i, name := range []string{"integers", "dates", "text", "few-values", "decimals"} {
		compare("sort-"+name, query(dataset.Query{Sort: &dataset.Sort{Column: i, Descending: true}}))
	}
	compare("filter", query(dataset.Query{Filter: "search flaky"}))

	b.Run("memory", func(b *testing.B) {
		heap := func() (held, allocated float64) {
			var m runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&m)
			return float64(m.HeapAlloc) / float64(size), float64(m.TotalAlloc) / float64(size)
		}
		for b.Loop() {
			heldBefore, before := heap()
			t := load(b)
			_, shown := heap()
			firstScreen(t, dataset.Query{Sort: &dataset.Sort{Column: 2}})
			held, sorted := heap()
			runtime.KeepAlive(t)
			// All that is allocated bounds the peak, whenever the collector runs.
			b.ReportMetric(shown-before, "x-size-to-show")
			b.ReportMetric(sorted-before, "x-size-to-sort")
			b.ReportMetric(held-heldBefore, "x-size-held")
		}
	})
}
