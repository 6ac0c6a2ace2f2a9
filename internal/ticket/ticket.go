// Package ticket keeps the owner's token off a browser's command line, which other users of the machine can read for as long as
// the browser runs. The browser gets a link with a ticket in the token's place, and the page exchanges that for the real link, once.
package ticket

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// lifetime is how long a ticket waits for a browser.
const lifetime = 10 * time.Minute

// A Book is a private folder that the user's Easels share. Each file is named as a ticket, and holds the link that it stands for.
// The zero value has no tickets.
type Book string

// In returns the book of an Easel home.
func In(home string) Book { return Book(filepath.Join(home, "tickets")) }

// Open calls open with a link that is the same, but for a new ticket in place of the token that it ends with. If that fails, the
// ticket is withdrawn.
func (b Book) Open(link string, open func(link string) error) error {
	ticket := rand.Text() // as long as any token
	err := os.MkdirAll(string(b), 0o700)
	if err == nil {
		err = os.WriteFile(b.path(ticket), []byte(link), 0o600)
	}
	if err != nil {
		return fmt.Errorf("make a link for the browser: %w", err)
	}
	if err = open(link[:len(link)-len(ticket)] + ticket); err != nil {
		_ = os.Remove(b.path(ticket)) // it may have been redeemed
	}
	return err
}

// Valid returns the tickets that can be redeemed, and deletes those that have expired.
func (b Book) Valid() (tickets []string) {
	entries, _ := os.ReadDir(string(b)) // there is no folder before the first ticket
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) < lifetime {
			tickets = append(tickets, entry.Name())
		} else {
			_ = os.Remove(b.path(entry.Name())) // another process may have
		}
	}
	return tickets
}

// Redeem returns the link that one of the [Book.Valid] tickets stands for. It succeeds for one caller, in all processes.
func (b Book) Redeem(ticket string) (link string, ok bool) {
	data, err := os.ReadFile(b.path(ticket))
	if err != nil || os.Remove(b.path(ticket)) != nil {
		return "", false
	}
	return string(data), true
}

func (b Book) path(ticket string) string { return filepath.Join(string(b), ticket) }
