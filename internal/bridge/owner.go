package bridge

import (
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/easel/easel/internal/agents"
)

// An Owner is the agent's process. Its Easel and its hooks all descend from it, which is how they know
// each other when several agents run in one project.
type Owner struct {
	PID int
	// Program is the path of its executable, if that can be told.
	Program string
	// Args are its arguments, without the program.
	Args []string
}

// RanAt reports whether the process was there at a time, and so whether its id meant it then.
func (o Owner) RanAt(t time.Time) bool {
	started, err := (&process.Process{Pid: int32(o.PID)}).CreateTime()
	// Some systems know their own start only to the second.
	return err == nil && time.UnixMilli(started).Before(t.Add(time.Second))
}

// FindOwner returns the nearest ancestor of this process that is not a shell, a package runner or a wrapper named easel.
func FindOwner() Owner { return ownerOf(ownerProcess()) }

// HookOwner is [FindOwner] for a process that the agent's hook or plugin has started.
func HookOwner(a agents.Agent) Owner {
	p := ownerProcess()
	if a.Bridge.Forks && p != nil {
		p = parentOf(p)
	}
	return ownerOf(p)
}

func ownerOf(p *process.Process) Owner {
	if p == nil {
		return Owner{PID: os.Getppid()}
	}
	owner := Owner{PID: int(p.Pid)}
	owner.Program, _ = p.Exe() // what a system does not tell stays empty
	if args, _ := p.CmdlineSlice(); len(args) > 0 {
		owner.Args = args[1:]
	}
	return owner
}

// Nested reports whether the agent was itself started by Easel, as under `easel chat`. That sets
// EASEL_CHAT, but some agents do not pass it on.
func Nested() bool {
	if os.Getenv("EASEL_CHAT") != "" {
		return true
	}
	return slices.ContainsFunc(ancestors(), func(p *process.Process) bool { return nameOf(p) == "easel" })
}

// Ancestors returns the ids of the agent's process and of those above it.
func Ancestors() (pids []int) {
	for _, p := range ancestors() {
		pids = append(pids, int(p.Pid))
	}
	return pids
}

func ancestors() (all []*process.Process) {
	const farthest = 8 // an adapter, its launcher and a few shells
	for p := ownerProcess(); p != nil && len(all) < farthest; p = parentOf(p) {
		all = append(all, p)
	}
	return all
}

// Sibling returns the id of the `easel mcp` that this process's agent has started. An agent may run one for each folder or
// conversation, and starts the servers of each together, so of several it takes the nearest in folder and in time.
func Sibling() (pid int, found bool) {
	me, owner := &process.Process{Pid: int32(os.Getpid())}, FindOwner().PID
	dir, _ := me.Cwd() // what a system does not tell is the same for all
	started, _ := me.CreateTime()
	all, _ := process.Pids()
	nearest := int64(math.MaxInt64)
	for _, id := range all {
		p := &process.Process{Pid: id}
		if nameOf(p) != nameOf(me) {
			continue
		}
		args, _ := p.CmdlineSlice()
		if its := skipLaunchers(parentOf(p)); len(args) < 2 || args[1] != "mcp" || its == nil || int(its.Pid) != owner {
			continue
		}
		itsStart, _ := p.CreateTime()
		distance := max(itsStart-started, started-itsStart)
		if itsDir, _ := p.Cwd(); itsDir != dir {
			distance += math.MaxInt64 / 2
		}
		if distance < nearest {
			pid, nearest = int(id), distance
		}
	}
	return pid, pid != 0
}

func ownerProcess() *process.Process {
	p, err := process.NewProcess(int32(os.Getppid()))
	if err != nil {
		return nil
	}
	return skipLaunchers(p)
}

func skipLaunchers(p *process.Process) *process.Process {
	for ; p != nil; p = parentOf(p) {
		if args, _ := p.CmdlineSlice(); !isLauncher(nameOf(p), args) {
			break
		}
	}
	return p
}

func parentOf(p *process.Process) *process.Process {
	parent, err := p.Parent()
	if err != nil || parent.Pid == p.Pid {
		return nil
	}
	return parent
}

func nameOf(p *process.Process) string {
	name, _ := p.Name()
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}
