// Package doctor finds what keeps Easel from working on a machine, and says how to fix it. It changes
// no settings, and runs no extension that the user has not trusted.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/node"
	"github.com/easel/easel/internal/logfile"
	"github.com/easel/easel/internal/screenshot"
	"github.com/easel/easel/internal/setup"
)

// A status is how one check went. A warning is about something that the user may not need.
type status string

const (
	pass status = "ok"
	warn status = "WARN"
	fail status = "FAIL"
)

type finding struct {
	status                status
	subject, message, fix string
}

// A Report is what [Examine] found.
type Report []finding

// Examine checks a machine, and the project of the options.
func Examine(ctx context.Context, opts app.Options, machine setup.Machine) Report {
	return slices.Concat(
		Report{checkNode(ctx, opts.Extensions.Node), checkBrowser(opts.NoOpen), checkChrome(opts.Chrome)},
		checkAddress(ctx, opts), checkAgents(machine), checkExtensions(ctx, opts), Report{checkLog(opts.Extensions.Home)})
}

// Failures counts what is broken.
func (r Report) Failures() (n int) {
	for _, f := range r {
		if f.status == fail {
			n++
		}
	}
	return n
}

// String returns the report as text for a terminal.
func (r Report) String() string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	inColumn := strings.NewReplacer("\n", "\n\t\t", "\t", " ")
	for _, f := range r {
		fmt.Fprintf(table, "%s\t%s\t%s\n", f.status, f.subject, inColumn.Replace(f.message))
		if f.fix != "" {
			fmt.Fprintf(table, "\t\tFix: %s\n", f.fix)
		}
	}
	_ = table.Flush() // a builder takes everything
	return b.String()
}

func checkNode(ctx context.Context, named string) finding {
	const subject = "Node.js"
	path, err := exec.LookPath(cmp.Or(named, "node"))
	if err != nil && named == "" {
		return finding{warn, subject, "not found; only extensions need it", node.Advice}
	} else if err != nil {
		return finding{fail, subject, fmt.Sprintf("EASEL_NODE is %q, which is not a program", named), node.Advice}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--version")
	cmd.WaitDelay = time.Second
	version, _ := cmd.Output() // a failure prints no version
	var major, minor int
	if _, err := fmt.Sscanf(string(version), "v%d.%d", &major, &minor); err != nil {
		return finding{fail, subject, path + " does not tell its version", node.Advice}
	}
	found := fmt.Sprintf("%s at %s", strings.TrimSpace(string(version)), path)
	if slices.Compare([]int{major, minor}, []int{20, 6}) < 0 {
		return finding{fail, subject, found + " is too old", node.Advice}
	}
	return finding{pass, subject, found, ""}
}

func checkLog(home string) finding {
	path := string(logfile.In(home))
	if info, err := os.Stat(path); err == nil {
		return finding{pass, "Log", path + ", last written " + info.ModTime().Format("2006-01-02 15:04"), ""}
	}
	return finding{pass, "Log", path + ", once there is something to report", ""}
}

func checkChrome(named string) finding {
	const subject, fix = "Screenshots", "Install Chrome or Chromium, or set EASEL_CHROME to its path."
	path, err := screenshot.Find(named)
	switch {
	case err == nil:
		return finding{pass, subject, "taken with " + path, ""}
	case named != "":
		return finding{fail, subject, fmt.Sprintf("EASEL_CHROME is %q, which is not a program", named), fix}
	}
	return finding{warn, subject, "no Chrome or Chromium was found; only capture_ui needs one", fix}
}

func checkAgents(machine setup.Machine) (r Report) {
	for _, agent := range agents.All() {
		if machine.Found(agent) {
			r = slices.Concat(r, Report{checkAgent(machine, agent)}, checkWrapped(machine, agent))
		}
	}
	if len(r) == 0 {
		return Report{
			{warn, "Agents", "none was found", "Install one that `easel setup` lists, or see `easel setup other`. `easel demo` needs none."},
		}
	}
	return r
}

func checkWrapped(machine setup.Machine, agent agents.Agent) (r Report) {
	servers, _ := machine.Servers(agent) // the agent's own check reports a file that cannot be read
	for _, s := range servers {
		if s.Wrapper == "" {
			continue
		}
		f := finding{pass, agent.Name, fmt.Sprintf("%q is wrapped", s.Name), ""}
		there := ""
		if s.Project != "" {
			there = " in " + machine.Short(s.Project)
		}
		f.message += there
		if _, err := exec.LookPath(s.Wrapper); err != nil {
			f.status, f.message = fail, f.message+", but cannot start: "+machine.Short(s.Wrapper)+" is missing"
			f.fix = fmt.Sprintf("Run `easel setup %s --wrap %s`%s.", agent.ID, s.Name, there)
		}
		r = append(r, f)
	}
	return r
}

func checkAgent(machine setup.Machine, agent agents.Agent) finding {
	command := "`easel setup " + agent.ID + "`"
	plan, err := machine.Plan(agent, false)
	if err != nil {
		return finding{fail, agent.Name, err.Error(), "Correct that, and run " + command + "."}
	}
	var stale []string
	for _, step := range plan.Steps {
		stale = append(stale, string(step.Part))
	}
	switch {
	case !plan.Registered:
		return finding{warn, agent.Name, "not set up", "Run " + command + "."}
	case plan.Plain:
		return finding{warn, agent.Name, "has Easel's tools but no bridge, so a click does not wake it", "Run " + command + "."}
	case len(stale) > 0:
		return finding{fail, agent.Name, "missing or out of date: " + strings.Join(slices.Compact(stale), ", "), "Run " + command + "."}
	case len(plan.Manual) > 0:
		return finding{warn, agent.Name, "set up, but a step is left for you", strings.Join(plan.Manual, " ")}
	case machine.Untrusted(agent):
		return finding{warn, agent.Name, "set up, but it does not trust this folder", agent.TrustAdvice}
	}
	return finding{pass, agent.Name, "MCP server, bridge and skills are in place", ""}
}
