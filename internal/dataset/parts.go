package dataset

import (
	"runtime"

	"github.com/easel/easel/internal/safe"
)

// partsFor returns how many parts to cut some bytes into, to work on them at the same time.
func partsFor(size int) int { return max(1, min(runtime.GOMAXPROCS(0), size>>18)) }

func eachPart(n int, work func(i int)) {
	var group safe.Group
	defer group.Wait()
	for i := 1; i < n; i++ {
		group.Go(func() { work(i) })
	}
	work(0)
}
