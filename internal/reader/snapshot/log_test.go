package snapshot

import (
	"bytes"
	"database/sql"
	"maps"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"
)

// FuzzLog damages one byte of a real log and cuts it anywhere. What is left must read as one of its commits.
func FuzzLog(f *testing.F) {
	path := filepath.Join(f.TempDir(), "a.db")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		f.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	var whole []byte
	commits := []log{{}}
	for _, statement := range []string{
		"PRAGMA page_size = 512; PRAGMA journal_mode = wal; CREATE TABLE t(n)", "INSERT INTO t VALUES (zeroblob(2000))", "DELETE FROM t",
	} {
		if _, err = db.Exec(statement); err == nil {
			whole, err = os.ReadFile(path + Log)
		}
		var l log
		if _ = l.parse(bytes.NewReader(whole)); err != nil || l.pages == 0 {
			f.Fatalf("no commit after %q: %v", statement, err)
		}
		commits = append(commits, l)
	}
	f.Add(uint(9), byte(1), uint(0))
	f.Add(uint(1500), byte(0x80), uint(0))
	f.Add(uint(0), byte(0), uint(700))
	f.Fuzz(func(t *testing.T, at uint, flip byte, cut uint) {
		damaged := bytes.Clone(whole)
		damaged[at%uint(len(whole))] ^= flip
		var l log
		_ = l.parse(bytes.NewReader(damaged[:len(whole)-int(cut%uint(len(whole)))])) // it ends with the bytes
		for _, commit := range commits {
			if l.pages == commit.pages && maps.EqualFunc(l.committed, commit.committed, bytes.Equal) {
				return
			}
		}
		t.Errorf("%d pages, of which %d are in the log, were never committed", l.pages, len(l.committed))
	})
}
