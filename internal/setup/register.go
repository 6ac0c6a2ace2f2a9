package setup

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/proc"
)

type object = map[string]any

// A registry is an agent's list of MCP servers, in JSON.
type registry struct {
	path string
	// list names the member that holds the servers, and env the one with a server's variables.
	list, env string
	defaults  object
	// oneLine is set if the program and its arguments are one array.
	oneLine bool
	// add and remove are the arguments of the agent's own commands, if it has both.
	add    func(entry object) []string
	remove []string
}

func (p *Plan) serverCommand() []string {
	return []string{p.machine.Program, "mcp", "--bridge", p.agent.ID}
}

// hookCommand returns how the agent runs one of Easel's commands for hooks. It needs the registration's variables: a
// hook must look where the server is.
func (p *Plan) hookCommand(name string) []string {
	command := []string{p.machine.Program, name, p.agent.ID}
	if home := p.Variables["EASEL_HOME"]; home != "" {
		command = append(command, "--home", home)
	}
	return command
}

var errOtherServer = errors.New(`it has a server named "easel" that does not run ` + "`easel mcp`; rename or remove that one")

// entry returns the registration as it should be, given the one that is there, or nil. What the user has
// added to that stays.
func (p *Plan) entry(r registry, old object) (object, error) {
	entry := object{}
	maps.Copy(entry, r.defaults)
	maps.Copy(entry, old)
	command := p.serverCommand()
	if old != nil {
		words := commandOf(old)
		at := slices.Index(words, "mcp")
		if at < 1 || words[0] != p.machine.Program && !slices.Contains(words, "--bridge") &&
			!strings.Contains(strings.ToLower(strings.Join(words[:at], " ")), "easel") {
			return nil, errOtherServer
		}
		flags := words[at+1:]
		if i := slices.Index(flags, "--bridge"); i >= 0 {
			flags = slices.Delete(flags, i, min(i+2, len(flags)))
			p.receipt.existed = true
		}
		command, p.Registered, p.Plain = append(command, flags...), true, !p.receipt.existed
	}
	if entry["command"] = command; !r.oneLine {
		entry["command"], entry["args"] = command[0], command[1:]
	}
	p.Variables = map[string]string{}
	for name, value := range gjson.ParseBytes(jsonx.Marshal(old[r.env])).Map() {
		p.Variables[name] = value.String()
	}
	if maps.Copy(p.Variables, p.machine.Pinned); len(p.Variables) > 0 {
		entry[r.env] = p.Variables
	}
	return entry, nil
}

func (p *Plan) register(r registry) {
	d, err := p.open(r.path)
	if err != nil {
		p.fail(r.path, err)
		return
	}
	at := []string{r.list, serverName}
	old, _ := d.get(at).(object)
	entry, err := p.entry(r, old)
	if err != nil {
		if !p.remove {
			p.fail(r.path, err)
		}
		return
	}
	plain := d.plain()
	changed := p.editJSON(Registration, r.path, func(d *document) error {
		if p.remove {
			d.tidy = p.Registered
			d.delete(at)
			return nil
		}
		return d.set(at, entry)
	})
	// The agent's own command knows of its locks and backups, but would drop comments and layout. The edit
	// that follows it has at most some tidying left to do.
	program, err := exec.LookPath(p.agent.ID)
	if !changed || r.add == nil || !plain || err != nil || proc.IsBatchFile(program) || p.Registered != p.remove {
		return
	}
	args := r.remove
	if !p.remove {
		args = r.add(entry)
	}
	step := &p.Steps[len(p.Steps)-1]
	edit, via := step.apply, p.agent.ID+" "+strings.Join(args[:2], " ")
	step.Via = via
	step.apply = func(ctx context.Context) error {
		running, cancel := context.WithTimeout(ctx, 2*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(running, program, args...)
		cmd.WaitDelay = time.Second
		if output, err := cmd.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
			return fmt.Errorf("`%s` failed (%w): %s", via, err, bytes.TrimSpace(output))
		}
		return edit(ctx)
	}
}

// Snippet returns the registration for any other MCP client, in the form that most of them read.
func (m Machine) Snippet() string {
	server := jsonx.Object{}.With("command", m.Program).With("args", []string{"mcp"})
	if len(m.Pinned) > 0 {
		server = server.With("env", m.Pinned)
	}
	return string(indented(object{"mcpServers": object{serverName: server}}))
}

func indented(v any) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, jsonx.Marshal(v), "", "  ") // it is valid
	return append(out.Bytes(), '\n')
}
