package app_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/store"
)

func names(t *testing.T, opts app.Options) (all []string) {
	list, err := opts.Project.List()
	easeltest.Check(t, err)
	for _, l := range list {
		all = append(all, l.Name)
	}
	slices.Sort(all)
	return all
}

// age stores a session as last used some days ago.
func age(t *testing.T, st *store.Store, days int, records ...store.Record) *store.Store {
	easeltest.Check(t, st.Commit(records...))
	then := time.Now().AddDate(0, 0, -days)
	easeltest.Check(t, os.Chtimes(filepath.Join(st.Dir(), "session.json"), then, then))
	t.Cleanup(func() { easeltest.Check(t, st.Close()) })
	return st
}

func saveInWorkspace(t *testing.T, opts app.Options, st *store.Store) string {
	dir := filepath.Join(opts.Extensions.CopilotHome, "session-state", st.Info().ID)
	easeltest.Check(t, os.MkdirAll(filepath.Join(dir, "notes"), 0o700))
	return dir
}

func TestAnEmptySessionStaysOnlyForItsNameOrItsTab(t *testing.T) {
	for _, c := range []struct {
		name      string
		tab, kept bool
	}{{"", false, false}, {"", true, true}, {"mine", false, true}} {
		opts := easeltest.Options(t)
		opts.Session = c.name
		a := easeltest.Start(t, opts)
		link, err := a.Current().Link()
		easeltest.Check(t, err)
		if c.tab {
			easeltest.Open(t, link)
		}
		easeltest.Check(t, a.Close())
		opts.Session = ""
		easeltest.Check(t, easeltest.Start(t, opts).Close()) // too short for a tab to come back
		if left := names(t, opts); len(left) == 1 != c.kept {
			t.Errorf("%+v: left %v", c, left)
		}
		if again, err := easeltest.Start(t, opts).Current().Link(); err != nil || again == link != c.kept {
			t.Errorf("%+v: the link was %s and is %s, %v", c, link, again, err)
		}
	}
}

func TestEmptySessionsOfEarlierRunsAreDropped(t *testing.T) {
	opts := easeltest.Options(t)
	p, chat := opts.Project, store.Record{Kind: "conversation", ID: "k", Data: []byte(`{"key":"k"}`)}
	named, err := p.Open("mine")
	easeltest.Check(t, err)
	kept := []*store.Store{
		age(t, p.New(), 2), age(t, named, 2), age(t, p.New(), 2, chat), age(t, p.New(), 2, store.Record{Kind: "closed", Data: []byte("{}")}),
	}
	saveInWorkspace(t, opts, kept[0])
	var want []string
	for i, st := range append(kept, age(t, p.New(), 2), age(t, p.New(), 3, chat)) {
		easeltest.Check(t, st.Close())
		if i < len(kept) {
			want = append(want, st.Info().Name)
		}
	}
	easeltest.Check(t, easeltest.Start(t, opts).Close())
	if slices.Sort(want); !slices.Equal(names(t, opts), want) {
		t.Errorf("left %v, want %v", names(t, opts), want)
	}
}

func TestPruneTakesOnlyWhatIsOldStoppedAndReadable(t *testing.T) {
	opts := easeltest.Options(t)
	workspaces := map[string]string{}
	for name, days := range map[string]int{"damaged": 40, "old": 40, "recent": 20, "running": 40} {
		st, err := opts.Project.Open(name)
		easeltest.Check(t, err)
		if workspaces[name] = saveInWorkspace(t, opts, age(t, st, days)); name != "running" {
			easeltest.Check(t, st.Close())
		}
		if name == "damaged" {
			easeltest.Check(t, os.WriteFile(filepath.Join(st.Dir(), "session.db"), []byte("this is not a database"), 0o600))
		}
	}
	for _, dryRun := range []bool{true, false} {
		old, err := app.Prune(opts, 30*24*time.Hour, dryRun)
		if old = slices.DeleteFunc(old, func(l store.Listing) bool { return l.Err != nil }); err != nil || len(old) != 1 {
			t.Fatalf("got %v, %v", old, err)
		}
		for name, workspace := range workspaces {
			_, err := os.Stat(workspace)
			if kept := dryRun || name != "old"; err == nil != kept || slices.Contains(names(t, opts), name) != kept {
				t.Errorf("with dry run %v, left %v, and of %s's workspace: %v", dryRun, names(t, opts), name, err)
			}
		}
	}
}
