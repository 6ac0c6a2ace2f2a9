package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

const dbFile = "session.db"

const schema = `
CREATE TABLE IF NOT EXISTS records (
	kind TEXT NOT NULL,
	id   TEXT NOT NULL,
	data TEXT NOT NULL,
	PRIMARY KEY (kind, id)
)`

// A database is the one connection that writes a session's records.
type database struct {
	*sql.DB
	put, remove *sql.Stmt
	// file tells the open file from another at its path.
	file fs.FileInfo
}

func connect(path, query string) (*sql.DB, error) {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	db, err := sql.Open("sqlite", uri.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// connectReader opens a database so that no file changes.
func connectReader(path string) (*sql.DB, error) {
	// Even a reader makes a write-ahead log if there is none. It has to use one that a crash left.
	query := "immutable=1"
	if exists(path + "-wal") {
		query = "mode=ro"
		if exists(path + "-shm") {
			query += "&readonly_shm=1" // or it would rebuild the log's index in place
		}
	}
	return connect(path, query)
}

// readRecords checks and reads a database without changing it.
func readRecords(path string) (map[string][]Record, error) {
	if size(path) == 0 {
		// SQLite would take this for a new database, and delete the log.
		if size(path+"-wal") > 0 {
			return nil, damaged(path, "it is empty or missing, though its write-ahead log is not")
		}
		return nil, nil
	}
	db, err := connectReader(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()

	var format, tables int
	var check string
	err = db.QueryRow(`SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version`).Scan(&format, &tables)
	switch {
	case err != nil:
		return nil, damaged(path, err)
	case format > Format:
		return nil, newerFormat(path, format)
	case format == 0 && tables == 0:
		return nil, nil // its maker died before the first commit
	case format < 1:
		return nil, damaged(path, "it is some other program's database")
	}
	if err := db.QueryRow(`PRAGMA quick_check(1)`).Scan(&check); err != nil {
		return nil, damaged(path, err)
	}
	if check != "ok" {
		return nil, damaged(path, strings.Join(strings.Fields(check), " "))
	}
	records, err := selectRecords(db, "%")
	if err != nil {
		return nil, damaged(path, err)
	}
	return records, nil
}

// size returns a file's length, or 0 if there is no such file.
func size(path string) int64 {
	stat, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return stat.Size()
}

// selectRecords returns the records whose kind matches a pattern.
func selectRecords(db *sql.DB, pattern string) (map[string][]Record, error) {
	rows, err := db.Query(`SELECT kind, id, data FROM records WHERE kind LIKE ? ORDER BY rowid`, pattern)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	records := map[string][]Record{}
	for rows.Next() {
		var r Record
		if err := rows.Scan(&r.Kind, &r.ID, &r.Data); err != nil {
			return nil, err
		}
		records[r.Kind] = append(records[r.Kind], r)
	}
	return records, rows.Err()
}

// openDatabase opens a database for writing, and makes it if need be. The session's lock must be held.
func openDatabase(path string) (*database, error) {
	// SQLite would make the file readable by all. Its log files copy this one's mode.
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	file, err := f.Stat()
	if err := errors.Join(err, f.Close()); err != nil {
		return nil, err
	}
	// In WAL mode, NORMAL loses nothing when the process dies, and only the last commits when the machine does.
	db, err := connect(path, "_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)"+
		"&_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(4194304)")
	if err != nil {
		return nil, err
	}
	d := &database{DB: db, file: file}
	if err := d.prepare(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return d, nil
}

func (d *database) prepare() (err error) {
	var format int
	if err := d.QueryRow(`PRAGMA user_version`).Scan(&format); err != nil {
		return err
	}
	if format < Format {
		upgrade := fmt.Sprintf("%s; PRAGMA user_version = %d", schema, Format)
		if err := d.inTransaction(func(tx *sql.Tx) error { _, err := tx.Exec(upgrade); return err }); err != nil {
			return fmt.Errorf("create tables: %w", err)
		}
	}
	d.put, err = d.Prepare(`INSERT INTO records VALUES (?, ?, CAST(? AS TEXT)) ON CONFLICT DO UPDATE SET data = excluded.data`)
	if err != nil {
		return err
	}
	d.remove, err = d.Prepare(`DELETE FROM records WHERE kind = ? AND id = ?`)
	return err
}

func (d *database) commit(records []Record) error {
	return d.inTransaction(func(tx *sql.Tx) (err error) {
		for _, r := range records {
			if r.Data == nil {
				_, err = tx.Stmt(d.remove).Exec(r.Kind, r.ID)
			} else {
				_, err = tx.Stmt(d.put).Exec(r.Kind, r.ID, r.Data)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (d *database) inTransaction(do func(*sql.Tx) error) error {
	tx, err := d.Begin()
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback() // on a full disk SQLite has rolled back already
		return err
	}
	return tx.Commit()
}

func (d *database) close() error {
	return errors.Join(d.put.Close(), d.remove.Close(), d.Close())
}
