package exthost

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/easel/easel/internal/proxy"
)

func listen(t *testing.T, o origins, owner, instanceID string) *proxy.Proxy {
	t.Helper()
	p, err := o.listen(owner, instanceID, proxy.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func TestAnInstanceGetsItsPortAgain(t *testing.T) {
	o := origins{t.TempDir()}
	first := listen(t, o, o.dir, "board")
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	if again := listen(t, o, o.dir, "board"); again.Port() != first.Port() {
		t.Errorf("got port %d, and then %d", first.Port(), again.Port())
	}
}

func TestAnOwnerStaysInItsOwnBlocks(t *testing.T) {
	o := origins{t.TempDir()}
	owner := o.dir // differs between runs, which may be at the same time
	if _, err := o.claim(firstPort+hash(owner)%blocks*blockSize, "another extension"); err != nil {
		t.Fatal(err)
	}
	for range blockSize + 1 {
		port := listen(t, o, owner, "board").Port()
		holder, err := os.ReadFile(filepath.Join(o.dir, strconv.Itoa(port-(port-firstPort)%blockSize)))
		if err != nil || string(holder) != owner {
			t.Fatalf("port %d is in a block of %q: %v", port, holder, err)
		}
	}
}
