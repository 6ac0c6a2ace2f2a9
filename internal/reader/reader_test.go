package reader_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/reader"
)

func TestMain(m *testing.M) {
	reader.ServeIfAsked()
	goleak.VerifyTestMain(m)
}

// A project is a folder whose files may be read.
type project struct {
	testing.TB
	dir string
}

func newProject(t testing.TB) project { return project{t, t.TempDir()} }

func (p project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) same(want, got any) {
	p.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("(-want +got)\n%s", diff)
	}
}

func (p project) save(name, content string) {
	p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o600))
}

func (p project) content(name string) string {
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	p.check(err)
	return string(content)
}

func (p project) gzip(name string) {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(p.content(name)))
	p.check(errors.Join(err, w.Close()))
	p.save(name+".gz", out.String())
}

// database returns a connection that fails at once if anything holds it up.
func (p project) database(name, script string) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(p.dir, name))
	p.check(err)
	p.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	_, err = db.Exec(script)
	p.check(err)
	return db
}

func (p project) try(job reader.Job) (*dataset.Table, error) {
	b, err := reader.Read(p.Context(), files.New(files.Places{Start: p.dir, Project: p.dir}), job)
	if err != nil {
		return nil, err
	}
	return b.Table(), nil
}

func (p project) read(job reader.Job) *dataset.Table {
	p.Helper()
	t, err := p.try(job)
	p.check(err)
	return t
}

func (p project) refuses(job reader.Job, code string, mentions ...string) {
	p.Helper()
	_, err := p.try(job)
	if err == nil {
		p.Errorf("%+v succeeded", job)
		return
	}
	for _, want := range mentions {
		if got := fault.From(err); got.Code != code || !strings.Contains(got.Message, want) {
			p.Errorf("%s\ngot %s: %s\nwant %s with %q", job.SQL, got.Code, got.Message, code, want)
		}
	}
}

// tells checks that a table's notes and ambiguities mention some things.
func (p project) tells(t *dataset.Table, mentions ...string) {
	p.Helper()
	for _, want := range mentions {
		if told := fmt.Sprint(t.Summary().Warnings); !strings.Contains(told, want) {
			p.Errorf("%s lacks %s", told, want)
		}
	}
}

func file(f reader.File) reader.Job { return reader.Job{Files: []reader.File{f}} }

// over makes a query. A file is a path, or name=path.
func over(statement string, named ...string) reader.Job {
	job := reader.Job{SQL: statement}
	for _, path := range named {
		f := reader.File{Path: path}
		if name, rest, ok := strings.Cut(path, "="); ok {
			f = reader.File{Name: name, Path: rest}
		}
		job.Files = append(job.Files, f)
	}
	return job
}

// lines returns a table's columns with their types, and then its rows.
func lines(t *dataset.Table) []string {
	var head []string
	var columns []int
	for i, c := range t.Columns() {
		head, columns = append(head, c.Name+":"+string(c.Type)), append(columns, i)
	}
	all := []string{strings.Join(head, "|")}
	for row := range t.Len() {
		all = append(all, strings.Join(t.Cells(row, columns), "|"))
	}
	return all
}

func rows(t *dataset.Table) string { return strings.Join(lines(t)[1:], " / ") }
