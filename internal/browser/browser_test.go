package browser

import (
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheVariableNamesTheBrowser(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "with space")
	program := filepath.Join(dir, "open")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s|' \"$@\" >\"$0.got\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("SSH_CONNECTION", "10.0.0.1 50000 10.0.0.2 22")
	const link = "http://127.0.0.1:1/#token=$(x)"
	for value, want := range map[string]string{
		program:               link + "|",
		"missing:open --new":  "--new|" + link + "|",
		"open --app=%s --new": "--app=" + link + "|--new|",
	} {
		t.Setenv("BROWSER", value)
		launcher, err := Find()
		if err == nil {
			err = launcher.Open(link)
		}
		if got, _ := os.ReadFile(program + ".got"); err != nil || string(got) != want {
			t.Errorf("BROWSER=%s ran with %q, %v", value, got, err)
		}
	}
	t.Setenv("BROWSER", "missing")
	if _, err := Find(); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("got %v", err)
	}
}

func TestForwardingGoesTheWayTheUserCame(t *testing.T) {
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSH_CONNECTION", "10.0.0.1 50000 10.0.0.2 2222")
	if got, want := Forward(12345), "ssh -L 12345:127.0.0.1:12345 -N -p 2222 "+me.Username+"@10.0.0.2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := ForwardTo(1, "/it's/a b.sock"); !strings.Contains(got, ` '1:/it'\''s/a b.sock' `) {
		t.Errorf("got %s", got)
	}
}
