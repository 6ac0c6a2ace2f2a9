package query

import (
	"cmp"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"modernc.org/sqlite"
	"modernc.org/sqlite/vfs"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
)

// A Database is a SQLite file that needs no side files.
type Database struct {
	// Name is its schema, and is empty for the main one.
	Name string
	// Path is for messages.
	Path string
	// Table is the one that the database's own name stands for. It may be left out if there is only one.
	Table   string
	Content *io.SectionReader
}

func (d Database) schema() string { return cmp.Or(d.Name, "main") }

// The ways to take a name in double quotes that names nothing: as a mistake, or as the string that old views mean by it.
const (
	strictQuotes = "0"
	looseQuotes  = "1"
)

// driverConn is what the driver's connection can do.
type driverConn interface {
	driver.Conn
	sqlite.AuthorizerRegisterer
	ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
	Exec(query string, args []driver.Value) (driver.Result, error)
	Query(query string, args []driver.Value) (driver.Rows, error)
}

// A conn is a connection that sees no files but its databases.
type conn struct {
	driverConn
	disk *vfs.FS
	feed *feed
}

func connect(databases []Database, quotes string) (*conn, error) {
	name, disk, err := vfs.New(shelf(databases))
	if err != nil {
		return nil, err
	}
	c, d := &conn{disk: disk, feed: &feed{}}, &sqlite.Driver{}
	if err := errors.Join(registerFunctions(d), registerCollations(d), d.RegisterModule(feedModule, c.feed)); err != nil {
		return nil, err
	}
	main := "file::memory:?"
	if len(databases) > 0 && databases[0].Name == "" {
		main = "file:0?mode=ro&"
	}
	opened, err := d.Open(main + "vfs=" + name + "&_dqs=" + quotes)
	if err != nil {
		return nil, err
	}
	c.driverConn = opened.(driverConn)
	if err := c.exec("PRAGMA temp_store = memory"); err != nil {
		return nil, err
	}
	for i, db := range databases {
		if db.Name != "" {
			err = c.exec("ATTACH 'file:%d?mode=ro&vfs=%s' AS %s", i, name, quote(db.Name))
		}
		if err == nil {
			_, err = c.tables(db.schema())
		}
		if err != nil {
			c.close()
			return nil, fault.New(files.CodeFileUnreadable, "%q cannot be read as a database: %s.", db.Path, message(err))
		}
	}
	return c, nil
}

func (c *conn) close() {
	_ = c.Close() // nothing was written
	_ = c.disk.Close()
}

func (c *conn) exec(format string, args ...any) error {
	_, err := c.Exec(fmt.Sprintf(format, args...), nil)
	return err
}

// list returns the first column of a statement's rows.
func (c *conn) list(statement string, args ...driver.Value) (all []string, err error) {
	rows, err := c.Query(statement, args)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for row := make([]driver.Value, 1); ; all = append(all, fmt.Sprint(row[0])) {
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// confine lets statements do nothing but read, and tells which columns of the tables from files they do.
func (c *conn) confine(reads func(table, column string)) error {
	// Full-text tables ask for the first two, and the others only describe tables.
	pragmas := strings.Fields("data_version page_size table_info table_xinfo table_list index_list index_info foreign_key_list")
	return c.RegisterAuthorizer(func(action sqlite.AuthorizerActionCode, first, second, _, _ string) sqlite.AuthorizerReturnCode {
		switch action {
		case sqlite.AuthRead:
			reads(strings.ToLower(first), second)
		case sqlite.AuthSelect, sqlite.AuthRecursive, sqlite.AuthFunction:
		case sqlite.AuthPragma:
			if !slices.Contains(pragmas, first) {
				return sqlite.AuthorizerDeny
			}
		default:
			return sqlite.AuthorizerDeny
		}
		return sqlite.AuthorizerOK
	})
}

// tables returns the tables and views of a schema, without those that SQLite keeps for itself.
func (c *conn) tables(schema string) ([]string, error) {
	return c.list(`SELECT name FROM pragma_table_list WHERE schema = ? AND type != 'shadow' AND name NOT GLOB 'sqlite_*'
		ORDER BY name COLLATE NOCASE`, schema)
}

// choose returns the table that a database stands for, or "" if nothing says which.
func (c *conn) choose(d Database) (string, error) {
	all, err := c.tables(d.schema())
	if i := slices.IndexFunc(all, func(name string) bool { return strings.EqualFold(name, d.Table) }); i >= 0 {
		return all[i], nil
	} else if err == nil && d.Table != "" {
		return "", fault.New(files.CodeFileUnreadable, "%q has no table %q. The tables are %s.", d.Path, excerpt.Start(d.Table, 60), c.describe())
	} else if len(all) == 1 {
		return all[0], nil
	}
	return "", err
}

// alias makes a database's name stand for its chosen table, unless a table has that name.
func (c *conn) alias(d Database) error {
	table, err := c.choose(d)
	name := cmp.Or(d.Name, Lone)
	all, _ := c.tables(d.schema()) // choose has read them
	if table == "" || d.Table == "" && slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(other, name) }) {
		return err
	}
	return c.exec("CREATE TEMP VIEW %s AS SELECT * FROM %s.%s", quote(name), quote(d.schema()), quote(table))
}

// maxDescription bounds the list of tables in an error.
const maxDescription = 3000

// describe lists the tables with their columns, as a query would name them. Those that it mentions come first.
func (c *conn) describe(mentioned ...token) string {
	schemas, _ := c.list("SELECT DISTINCT schema FROM pragma_table_list") // a shorter list will do
	var first, rest []string
	for _, schema := range schemas {
		tables, _ := c.tables(schema)
		for _, table := range tables {
			columns, _ := c.list("SELECT name FROM pragma_table_xinfo(?, ?) WHERE hidden != 1", table, schema)
			for i, column := range columns {
				columns[i] = spell(column)
			}
			entry := spell(table) + "(" + excerpt.Start(strings.Join(columns, ", "), maxDescription/2) + ")"
			if schema != "main" && schema != "temp" {
				entry = spell(schema) + "." + entry
			}
			if slices.ContainsFunc(mentioned, func(t token) bool { return t.names(table) }) {
				first = append(first, entry)
			} else {
				rest = append(rest, entry)
			}
		}
	}
	return cmp.Or(excerpt.Start(strings.Join(append(first, rest...), "; "), maxDescription), "none")
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// spell quotes a name only if it has to be.
func spell(name string) string {
	if tokens := tokenize(name); len(tokens) == 1 && tokens[0].kind == word && tokens[0].text == name && !isReserved(name) {
		return name
	}
	return quote(name)
}

// isReserved knows the words of SQL that columns are often named with.
func isReserved(name string) bool {
	const words = " add all as case check commit default delete distinct drop exists from group in index into is join limit not null on " +
		"order primary references select set table to transaction union unique update values when where "
	return strings.Contains(words, " "+strings.ToLower(name)+" ")
}

// A shelf is the only file system that SQLite sees. A database's name in it is its position.
type shelf []Database

func (s shelf) Open(name string) (fs.File, error) {
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(s) {
		return shelved{io.NewSectionReader(s[i].Content, 0, s[i].Content.Size())}, nil
	}
	return nil, fs.ErrNotExist
}

// shelved is an open database, and its own [fs.FileInfo].
type shelved struct{ *io.SectionReader }

func (s shelved) Stat() (fs.FileInfo, error) { return s, nil }
func (shelved) Close() error                 { return nil }
func (shelved) Name() string                 { return "database" }
func (shelved) Mode() fs.FileMode            { return 0o400 }
func (shelved) ModTime() time.Time           { return time.Time{} }
func (shelved) IsDir() bool                  { return false }
func (shelved) Sys() any                     { return nil }
