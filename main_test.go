package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/easel/easel/internal/easeltest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"easel": main}) }

func start(t *testing.T, dir string, env []string, flags ...string) easeltest.Process {
	cmd := exec.Command("easel", append([]string{"mcp"}, flags...)...)
	cmd.Dir, cmd.Env = dir, env
	return easeltest.Spawn(t, cmd)
}

// TestScripts runs testdata/script, with more commands:
//
//	agent NAME [FLAG...]  starts `easel mcp` and draws on it; sets $NAME_PORT and $NAME_TOKEN from the result
//	leave NAME            closes its input, and expects a clean exit
//	only-easel            leaves $WORK/bin as the PATH, with easel and node in it, so that no real agent is found
func TestScripts(t *testing.T) {
	type agents map[string]easeltest.Process
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, easeltest.Environment(env.WorkDir)...)
			env.Values["agents"] = agents{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"agent": func(ts *testscript.TestScript, _ bool, args []string) {
				env := append(easeltest.Environment(ts.Getenv("WORK")), "EASEL_SESSION="+ts.Getenv("EASEL_SESSION"))
				p := start(t, ts.MkAbs("."), env, args[1:]...)
				ts.Value("agents").(agents)[args[0]] = p
				ts.Defer(func() { _, _ = p.Close(), p.Cmd.Wait() })
				r, err := p.Try(t.Context(), "render_ui", easeltest.Button)
				ts.Check(err)
				port, token, ok := strings.Cut(strings.TrimPrefix(r.Get("page").Str, "http://127.0.0.1:"), "/#token=")
				if !ok {
					ts.Fatalf("render_ui: %s", r.Text())
				}
				ts.Setenv(args[0]+"_PORT", port)
				ts.Setenv(args[0]+"_TOKEN", token)
			},
			"only-easel": func(ts *testscript.TestScript, _ bool, _ []string) {
				for _, name := range []string{"easel", "node"} {
					path, err := exec.LookPath(name)
					ts.Check(err)
					ts.Check(os.Symlink(path, ts.MkAbs("bin/"+name)))
				}
				ts.Setenv("PATH", ts.MkAbs("bin"))
			},
			"leave": func(ts *testscript.TestScript, _ bool, args []string) {
				p := ts.Value("agents").(agents)[args[0]]
				ts.Check(p.Close())
				ts.Check(p.Cmd.Wait())
			},
		},
	})
}

func TestAKillLeavesClicksHeldOnTheSameLink(t *testing.T) {
	dir := t.TempDir()
	env := append(os.Environ(), easeltest.Environment(dir)...)
	var link string
	for round := 1; round <= 3; round++ {
		p := start(t, dir, env)
		drawn := p.Call("render_ui", easeltest.Button)
		if round == 1 {
			link = drawn.Get("page").Str
		}
		page := easeltest.Open(t, link)
		held := page.Snapshot.Get(`entries.#(reason=="restart")#|#`).Int()
		if got, want := fmt.Sprint(drawn.Get("revision"), held, drawn.Get("pending").Int()), fmt.Sprint(round, 5*(round-1), 0); got != want {
			t.Fatalf("revision, held and pending are %s, want %s", got, want)
		}
		for range 5 {
			page.Click(page.Snapshot.Get("surfaces.0"))
		}
		easeltest.Check(t, p.Cmd.Process.Kill())
		_ = p.Cmd.Wait() // it was killed
	}
}

func TestTerminateEndsAWait(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send SIGTERM")
	}
	dir := t.TempDir()
	p := start(t, dir, append(os.Environ(), easeltest.Environment(dir)...))
	page := easeltest.Open(t, p.Draw(easeltest.Button))
	answered := make(chan easeltest.Result, 1)
	go func() {
		r, _ := p.Try(t.Context(), "wait_for_user", `{}`)
		answered <- r
	}()
	page.Await("agent.state", "listening")
	easeltest.Check(t, p.Cmd.Process.Signal(syscall.SIGTERM))
	if r := <-answered; len(r.Blocks) > 0 && !r.IsError {
		t.Errorf("the wait ran its course: %q", r.Blocks)
	}
	easeltest.Check(t, p.Cmd.Wait())
}
