package check

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
)

// The checks in this file are about the extension as a whole.

const sdkPackage = "@github/copilot-sdk"

func (c *checker) checkFiles() {
	s, entry := c.step("files", ""), filepath.Base(c.folder.Entry)
	if c.folder.Entry == "" {
		s.fail("the folder has no "+discover.EntryName,
			cmp.Or(c.folder.Hint, "Name the folder that holds "+discover.EntryName+", or make one with `easel ext new NAME`."))
		return
	}
	if entry != discover.EntryName {
		s.warn("the entry file is "+entry+", which not every host loads", "Make it an ES module named "+discover.EntryName+".")
	}
	manifest, _ := os.ReadFile(filepath.Join(c.folder.Dir, "package.json")) // most have none
	if _, ok := gjson.GetBytes(manifest, "dependencies").Map()[sdkPackage]; ok {
		s.warn("package.json depends on "+sdkPackage+", which the host supplies",
			"Remove that dependency, or move it to devDependencies if it is there for its types.")
	}
	s.pass("the entry file is " + entry)
}

func (c *checker) checkLoad(ctx context.Context) bool {
	s := c.step("load", "")
	c.extensions.Start()
	if problem := c.awaitStart(ctx); problem != "" {
		s.fail(problem, loadFix(problem))
		return false
	}
	if denied := c.inspect().Denied.Env; len(denied) > 0 {
		s.warn("it ran without "+listed(denied)+", which it asks for", "Pass each with --pass-env NAME.")
	}
	c.extensions.SessionStart(ctx, "new", "")
	s.pass("it starts and joins the session")
	return true
}

// awaitStart waits for the extension to start, and returns why it did not. Nobody is there to grant it a secret.
func (c *checker) awaitStart(ctx context.Context) (problem string) {
	err := c.extensions.Wait(ctx)
	if asks := c.inspect().Asks; err == nil && len(asks.Env) > 0 {
		if err = c.extensions.Deny(c.folder.ID, asks); err == nil {
			err = c.extensions.Wait(ctx)
		}
	}
	if err != nil {
		return err.Error()
	}
	if info := c.inspect(); info.Status != extension.Running {
		return cmp.Or(info.Problem, "it is "+string(info.Status))
	}
	return ""
}

// loadFix knows the runtime's reasons by their words. A test covers each.
func loadFix(problem string) string {
	for _, known := range []struct{ words, fix string }{
		{"is reserved", `Rename the action so that it does not start with "canvas.".`},
		{"tool ", "Give each tool a valid schema and a name that no other has, such as one that starts with the extension's."},
		{"joinSession was refused", "Correct that in what you pass to createCanvas or joinSession."},
		{"npm install", "Run `npm install` in the extension's folder, in CI too."},
		{`extension ".ts"`, "Compile the TypeScript, and import the JavaScript."},
		{"Node.js", "Install a Node.js that is recent enough, or point EASEL_NODE at one."},
		{"did not call joinSession", "Call `await joinSession(...)` at the top level, ahead of any slow work."},
		{"before it had joined", "Call `await joinSession(...)` at the top level, and do not exit."},
	} {
		if strings.Contains(problem, known.words) {
			return known.fix
		}
	}
	return "Mend the error. The log shows where it was thrown."
}

func (c *checker) checkDeclaration() {
	s, details := c.step("discovery", ""), c.inspect()
	for _, name := range details.Tools {
		if !strings.ContainsAny(name, "_-") && name == strings.ToLower(name) {
			s.warn(fmt.Sprintf("the tool name %q is likely to be an agent's or another extension's too, and one of the two then fails", name),
				fmt.Sprintf("Rename it to %q.", c.folder.Name+"_"+name))
		}
	}
	for _, tool := range c.extensions.Tools() {
		_, changes := tool.Listed()
		for _, change := range changes {
			s.warn(fmt.Sprintf("a model's API would refuse the tool %q: %s", tool.Name, change),
				"Change that. Easel lists a form that is accepted, but other hosts may fail every request of their agent.")
		}
	}
	if len(c.notes("replaces-prompt")) > 0 {
		s.fail(`systemMessage has mode "replace", which under Copilot discards the whole prompt and its safety rules`,
			`Use mode "append" or "customize".`)
	}
	s.pass(fmt.Sprintf("canvases: %s; tools: %s", listed(details.Canvases), listed(details.Tools)))
}

// checkReload restarts the process, and reports whether it runs again.
func (c *checker) checkReload(ctx context.Context, s step) bool {
	err := c.extensions.Restart(ctx, c.folder.ID)
	problem := c.awaitStart(ctx)
	if err != nil {
		problem = err.Error()
	}
	if problem != "" {
		s.fail("it did not start a second time: "+problem, "Expect the files that an earlier process left behind.")
	} else if s.canvas == "" {
		s.pass("it starts a second time")
	}
	return problem == ""
}

func (c *checker) checkExit(ctx context.Context) {
	s, pid, grace := c.step("exit", ""), c.inspect().PID, c.cfg.Runtime.StopGrace
	began := time.Now()
	c.extensions.Close(ctx)
	if time.Since(began) >= grace {
		s.fail(fmt.Sprintf("it took over %s to end with the session", grace),
			"Keep onSessionEnd short, and call process.exit() at the end of any SIGTERM handler.")
	}
	for _, n := range c.live("spawn", pid) {
		s.fail(fmt.Sprintf("it left `%s` running, started%s", n.Text, cmp.Or(c.where(n), " by it")),
			"Keep the child, and call its kill() in onClose or in a SIGTERM handler. Easel ends strays, but other hosts do not.")
	}
	_, crashes := c.witness.testimony()
	for _, crash := range crashes {
		s.fail(strings.Replace(crash, "it is restarting after a crash", "it crashed during the check", 1),
			`Catch that error, whose stack is in the log. Promises that nobody awaits and "error" events need handlers too.`)
	}
	s.pass("it ends in time and leaves no process")
}

func (c *checker) checkStdout() {
	const fix = "Use console.error for the log, or session.log for the user. Standard output carries the protocol."
	s := c.step("stdout", "")
	var places []string
	for _, n := range c.notes("console") {
		if !slices.Contains(places, n.At) {
			places = append(places, n.At)
			s.fail(n.Text+c.where(n), fix)
		}
	}
	if stray, _ := c.witness.testimony(); stray != "" {
		s.fail(fmt.Sprintf("%q was written to standard output", stray), fix+` Do not start a child with stdio "inherit".`)
	}
	s.pass("it printed nothing on standard output")
}

func (c *checker) checkBinding() {
	s := c.step("loopback", "")
	for _, n := range c.notes("listen") {
		if ip, _ := netip.ParseAddr(n.Text); !ip.IsLoopback() {
			s.fail(fmt.Sprintf("a server%s listens on %q, where other machines can reach it", c.where(n), n.Text),
				`Name the host, as in server.listen(0, "127.0.0.1").`)
		}
	}
	s.pass("it listens on no address that other machines can reach")
}
