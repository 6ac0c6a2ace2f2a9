package ticket

import (
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

const page = "http://127.0.0.1:1/#token=address"

func issue(t *testing.T, book Book, token string) string {
	t.Helper()
	var link string
	err := book.Open(page+token, func(opened string) error { link = opened; return nil })
	ticket, isSamePage := strings.CutPrefix(link, page)
	if err != nil || !isSamePage || len(ticket) != len(token) || ticket == token {
		t.Fatalf("got %q, %v", link, err)
	}
	return ticket
}

func TestATicketIsRedeemedOnce(t *testing.T) {
	book, token := In(t.TempDir()), rand.Text()
	ticket := issue(t, book, token)
	if link, ok := book.Redeem(ticket); !ok || link != page+token {
		t.Errorf("got %q", link)
	}
	if link, ok := book.Redeem(ticket); ok || len(book.Valid()) > 0 {
		t.Errorf("the second time, got %q", link)
	}
}

func TestATicketIsWithdrawnIfNoBrowserStarts(t *testing.T) {
	book, failure := In(t.TempDir()), errors.New("no display")
	if err := book.Open(page+rand.Text(), func(string) error { return failure }); !errors.Is(err, failure) || len(book.Valid()) > 0 {
		t.Errorf("got %v, and %q are valid", err, book.Valid())
	}
}

func TestATicketExpires(t *testing.T) {
	book := In(t.TempDir())
	old, recent := issue(t, book, rand.Text()), issue(t, book, rand.Text())
	if err := os.Chtimes(book.path(old), time.Time{}, time.Now().Add(-lifetime)); err != nil {
		t.Fatal(err)
	}
	if valid := book.Valid(); !slices.Equal(valid, []string{recent}) {
		t.Errorf("got %q", valid)
	}
	if _, ok := book.Redeem(old); ok {
		t.Error("the expired one was kept")
	}
}
