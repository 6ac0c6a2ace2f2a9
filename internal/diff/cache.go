package diff

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/easel/easel/internal/safe"
)

const (
	// The diffs that were used longest ago go when there are more than cacheBytes, or keptVersions of one origin. Those
	// that a page has shown are counted apart, so that no number of saves takes away the one that is under review.
	cacheBytes   = 128 << 20
	keptVersions = 8
	// A diff that no component shows goes after it has been unused for sweepEvery.
	sweepEvery = 20 * time.Second
)

type entry struct {
	origin origin
	stamp  string
	diff   *diff
	// components are those that were given it. The chat's diffs are quickly made again, and so are not held.
	components []Target
	used       time.Time
	shown      bool
}

// A cache has the versions that pages show, and what the owner has revealed in them.
type cache struct {
	// shows reports whether a component still has an origin.
	shows func(Target, origin) bool

	mu       sync.Mutex
	entries  []*entry // the last was used last
	revealed map[origin][]string
	sweeper  *time.Timer
	closed   bool
}

// use returns the diff of the latest entry that matches, or nil.
func (c *cache) use(by Target, match func(*entry) bool) *diff {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range slices.Backward(c.entries) {
		if match(e) {
			c.touch(by, e)
			return e.diff
		}
	}
	return nil
}

// show is [cache.use] for a version that a page shows.
func (c *cache) show(by Target, o origin, version string) *diff {
	return c.use(by, func(e *entry) bool {
		match := e.origin == o && e.diff.version == version
		e.shown = e.shown || match
		return match
	})
}

func (c *cache) touch(by Target, e *entry) {
	c.entries = append(slices.DeleteFunc(c.entries, func(other *entry) bool { return other == e }), e)
	if e.used = time.Now(); by.Surface != "" && !slices.Contains(e.components, by) {
		e.components = append(e.components, by)
	}
}

// add keeps an entry, or gives its stamp to one that has the same content. It returns the diff that is kept.
func (c *cache) add(by Target, added *entry) *diff {
	c.mu.Lock()
	defer c.mu.Unlock()
	same := func(e *entry) bool { return e.origin == added.origin && e.diff.version == added.diff.version }
	if i := slices.IndexFunc(c.entries, same); i >= 0 {
		added, c.entries[i].stamp = c.entries[i], added.stamp
	}
	c.touch(by, added)
	bytes, versions := added.diff.bytes, map[bool]int{added.shown: 1}
	for _, shown := range []bool{true, false} {
		for i := len(c.entries) - 2; i >= 0; i-- {
			e := c.entries[i]
			if e.shown != shown {
				continue
			}
			if e.origin == added.origin {
				versions[shown]++
			}
			if bytes += e.diff.bytes; bytes > cacheBytes || e.origin == added.origin && versions[shown] > keptVersions {
				bytes, c.entries = bytes-e.diff.bytes, slices.Delete(c.entries, i, i+1)
			}
		}
	}
	if c.sweeper == nil && !c.closed {
		c.sweeper = safe.AfterFunc(sweepEvery, c.sweep)
	}
	return added.diff
}

func (c *cache) sweep() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool {
		e.components = slices.DeleteFunc(e.components, func(t Target) bool { return !c.shows(t, e.origin) })
		return len(e.components) == 0 && time.Since(e.used) >= sweepEvery
	})
	maps.DeleteFunc(c.revealed, func(o origin, _ []string) bool {
		return !slices.ContainsFunc(c.entries, func(e *entry) bool { return e.origin == o })
	})
	if c.sweeper = nil; len(c.entries) > 0 && !c.closed {
		c.sweeper = safe.AfterFunc(sweepEvery, c.sweep)
	}
}

func (c *cache) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed = true; c.sweeper != nil {
		c.sweeper.Stop()
	}
}

func (c *cache) reveal(o origin, path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.revealed == nil {
		c.revealed = map[origin][]string{}
	}
	if !slices.Contains(c.revealed[o], path) {
		c.revealed[o] = append(c.revealed[o], path)
	}
}

func (c *cache) revealedIn(o origin) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.revealed[o])
}
