package proxy

import (
	"path/filepath"
	"strconv"
	"testing"
)

// portOf opens and closes a document. Its name differs between runs, which may be at the same time.
func portOf(t *testing.T, o Ports, name string, stored int) int {
	t.Helper()
	p, document := New(Config{}), name+strconv.Itoa(hash(o.dir))
	inherited, err := o.Inherit(document, stored)
	if err == nil {
		err = o.listen(p, document, inherited)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	return p.Port()
}

func TestADocumentGetsItsPortAgainAndNoOtherDoes(t *testing.T) {
	o := Ports{t.TempDir()}
	first := portOf(t, o, "board", 0)
	if again := portOf(t, o, "board", 0); again != first {
		t.Errorf("got port %d, and then %d", first, again)
	}
	o = Ports{t.TempDir()}
	wanted := firstPort + hash("board"+strconv.Itoa(hash(o.dir)))%ports
	if _, err := claim(filepath.Join(o.dir, "ports", strconv.Itoa(wanted)), "another document"); err != nil {
		t.Fatal(err)
	}
	if portOf(t, o, "board", 0) == wanted {
		t.Error("it got the port of another document")
	}
}

func TestAPortInASharedBlockStaysWithItsStoredInstance(t *testing.T) {
	o := Ports{t.TempDir()}
	stored := portOf(t, o, "new", 0)
	if _, err := claim(filepath.Join(o.dir, strconv.Itoa(stored-stored%blockSize)), "/extensions/todo"); err != nil {
		t.Fatal(err)
	}
	if revived, reopened := portOf(t, o, "old", stored), portOf(t, o, "old", 0); revived != stored || reopened != stored {
		t.Errorf("the instance was stored with port %d, and got %d and %d", stored, revived, reopened)
	}
	if got := portOf(t, o, "new", 0); got/blockSize == stored/blockSize {
		t.Errorf("another document got port %d", got)
	}
}
