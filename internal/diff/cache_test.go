package diff

import (
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func (c *cache) has(version string) bool {
	return c.use(Target{}, func(e *entry) bool { return e.diff.version == version }) != nil
}

func TestTheCacheKeepsWhatIsUsed(t *testing.T) {
	c := &cache{}
	defer c.close()
	for i := range 3 * keptVersions {
		c.add(Target{}, &entry{diff: &diff{version: strconv.Itoa(i)}})
		if !c.has("0") {
			t.Fatalf("a version in use went when there were %d more", i)
		}
	}
	if len(c.entries) != keptVersions {
		t.Errorf("%d versions are kept", len(c.entries))
	}
	for _, name := range []string{"a", "b", "c"} {
		c.add(Target{}, &entry{origin: origin{git: name}, diff: &diff{version: name, bytes: cacheBytes / 2}})
	}
	if c.has("a") || !c.has("b") || !c.has("c") {
		t.Error("the diff that was used longest ago did not make room")
	}
}

func TestADiffGoesWithItsComponent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var closed atomic.Bool
		c := &cache{shows: func(Target, origin) bool { return !closed.Load() }}
		defer c.close()
		c.add(Target{Surface: "s"}, &entry{diff: &diff{version: "shown"}})
		c.add(Target{Entry: 1}, &entry{origin: origin{now: "x"}, diff: &diff{version: "chat"}})
		c.reveal(origin{}, ".env")
		time.Sleep(time.Hour)
		if !c.has("shown") || c.has("chat") {
			t.Error("only the diff that a component shows should be kept")
		}
		closed.Store(true)
		time.Sleep(time.Minute)
		if c.has("shown") || c.revealedIn(origin{}) != nil || c.sweeper != nil {
			t.Error("something outlasted the component")
		}
	})
}
