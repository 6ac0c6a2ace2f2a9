package tables

import (
	"slices"
	"sync"
	"time"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/surface"
)

// maxInline is how many bytes of inline rows are kept as tables. It matters when a large one is redrawn faster than it is swept.
const maxInline = 64 << 20

// An inline is the table of a component's own rows.
type inline struct {
	// wanted and size are guarded by the service's mutex.
	wanted time.Time
	size   int

	mu    sync.Mutex
	data  surface.Data
	table *dataset.Table
}

// inline returns the one for a component's rows, so that scrolling does not sort anew, nor appending read every row again.
func (s *Service) inline(d surface.Data) *inline {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.inlines[d.RowsID()]
	if in == nil {
		for s.dropOldestInline(maxInline - d.RowsSize()) {
		}
		in = &inline{}
		s.inlines[d.RowsID()] = in
		s.startSweeping()
	}
	in.wanted, in.size = time.Now(), d.RowsSize()
	return in
}

// dropOldestInline drops the one that was wanted longest ago, if they take more than some bytes together.
func (s *Service) dropOldestInline(room int) bool {
	var oldest *inline
	var key surface.RowsID
	for id, in := range s.inlines {
		if room -= in.size; oldest == nil || in.wanted.Before(oldest.wanted) {
			oldest, key = in, id
		}
	}
	if room >= 0 || oldest == nil {
		return false
	}
	delete(s.inlines, key)
	return true
}

// catchUp gives the table the rows of d. The caller holds the mutex.
func (in *inline) catchUp(d surface.Data) {
	rows, appended := d.RowsSince(in.data)
	if in.table == nil || !appended || !slices.Equal(in.data.Columns, d.Columns) || in.data.Source != d.Source {
		var names []string
		for _, c := range d.Columns {
			names = append(names, c.Key)
		}
		in.table = dataset.Inline(names, dataset.Options{Decimal: d.Source.Decimal, DateOrder: d.Source.DateOrder})
		rows, _ = d.RowsSince(surface.Data{})
	}
	in.data = d
	in.table.Append(rows)
}
