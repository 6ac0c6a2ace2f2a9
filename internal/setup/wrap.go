package setup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/jsonx"
)

// A Server is the registration of an MCP server other than Easel, in the user's settings for an agent.
type Server struct {
	Name string
	// Project is the folder that it is for, or "" for all.
	Project string
	// Wrapper is the Easel that stands in front of it, or "".
	Wrapper string

	path  string
	at    []string
	entry object
}

// A wrapping is what a receipt says of a wrapped server.
type wrapping struct {
	// Original and Wrapped are its registration before and after.
	Original, Wrapped json.RawMessage
	// Before and After are the lines of the file that changed.
	Before, After string
}

// Servers lists the user's servers for an agent. A project's own files are left out: they are shared, and may come from a stranger.
func (m Machine) Servers(agent agents.Agent) (all []Server, err error) {
	d := m.dialect(agent)
	paths := []string{filepath.Join(d.folder, agent.Settings.Servers)}
	switch agent.ID {
	case "claude":
		paths[0] = m.claudeServers(agent)
	case "opencode":
		paths = []string{paths[0] + "c", paths[0]}
	}
	for _, path := range paths {
		t, err := readText(path)
		var settings object
		if err == nil {
			settings, err = d.format.parse(t)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Short(path), err)
		}
		add := func(project string, at ...string) {
			list := objectAt(settings, at)
			for _, name := range slices.Sorted(maps.Keys(list)) {
				if entry, ok := list[name].(object); ok && name != serverName {
					s := Server{Name: name, Project: project, path: path, at: append(slices.Clone(at), name), entry: entry}
					if words := commandOf(entry); len(words) > 2 && words[1] == "wrap" && m.isEasel(words[0]) {
						s.Wrapper = words[0]
					}
					all = append(all, s)
				}
			}
		}
		// A nested folder comes before the one around it, and all before the list for everywhere.
		for _, project := range slices.Backward(slices.Sorted(maps.Keys(objectAt(settings, []string{"projects"})))) {
			add(project, "projects", project, d.list)
		}
		add("", d.list)
	}
	return all, nil
}

func (m Machine) isEasel(program string) bool {
	return program == m.Program || strings.HasPrefix(strings.ToLower(filepath.Base(program)), "easel")
}

func objectAt(root object, at []string) object {
	for _, name := range at {
		root, _ = root[name].(object)
	}
	return root
}

// server returns the registration that the agent uses for a name, in the folder that the user is in.
func (m Machine) server(agent agents.Agent, name string) (Server, error) {
	if name == serverName {
		return Server{}, errors.New("that is Easel's own server, which needs no wrapper")
	}
	all, err := m.Servers(agent)
	if err != nil {
		return Server{}, err
	}
	var names []string
	for _, s := range all {
		if within, err := filepath.Rel(s.Project, m.Dir); s.Project != "" && (err != nil || !filepath.IsLocal(within)) {
			continue
		} else if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	slices.Sort(names)
	return Server{}, fmt.Errorf("your settings for %s have no server %q (they have: %s). For one in a project's own file, "+
		"put `easel wrap --` before its command there", agent.Name, name, cmp.Or(strings.Join(slices.Compact(names), ", "), "none"))
}

// PlanWrap works out how to put `easel wrap` in front of one of an agent's servers, or to take it away. It changes nothing, but
// asks a server on HTTP whether it can be used without a sign-in.
func (m Machine) PlanWrap(ctx context.Context, agent agents.Agent, name string, remove bool) (*Plan, error) {
	s, err := m.server(agent, name)
	if err != nil {
		return nil, err
	} else if remove {
		return m.planUnwrap(agent, s)
	}
	p, d := m.wrapPlan(agent, s, false), m.dialect(agent)
	p.Steps = m.programSteps()
	var wrapped object
	if s.Wrapper != "" { // at most, Easel has moved
		wrapped = maps.Clone(s.entry)
		d.setCommand(wrapped, slices.Concat([]string{m.Program}, commandOf(s.entry)[1:]))
	} else if wrapped, err = d.wrap(ctx, m, s.entry); err != nil {
		return nil, fmt.Errorf("%q cannot be wrapped: %w", name, err)
	}
	p.editServer(d.format, s, wrapped, func(t text, edited []byte) []byte {
		if s.Wrapper == "" {
			before, after := changedLines(t.body, edited)
			p.receipt.Wrapping = &wrapping{jsonx.Marshal(s.entry), jsonx.Marshal(wrapped), before, after}
		}
		return edited
	})
	return p, p.err
}

// wrapPlan returns a plan with a receipt for that one server, so that setting the agent up or not has no bearing on it.
func (m Machine) wrapPlan(agent agents.Agent, s Server, remove bool) *Plan {
	name := fmt.Sprintf("%s-wrap-%.16s.json", agent.ID, digest(jsonx.Marshal([]any{s.path, s.at})))
	return &Plan{machine: m, agent: agent, remove: remove, receipt: readReceipt(filepath.Join(m.State, "setup", name))}
}

// planUnwrap gives the file its old lines back. If the registration has been changed meanwhile, it keeps those changes.
func (m Machine) planUnwrap(agent agents.Agent, s Server) (*Plan, error) {
	p, d := m.wrapPlan(agent, s, true), m.dialect(agent)
	if s.Wrapper == "" {
		return p, nil
	}
	was := cmp.Or(p.receipt.Wrapping, &wrapping{})
	entry, _ := decode(was.Original).(object)
	if !sameJSON(was.Wrapped, jsonx.Marshal(s.entry)) {
		var err error
		if entry, err = d.unwrap(s.entry, entry); err != nil {
			return nil, fmt.Errorf("%s: %q %w", m.Short(s.path), s.Name, err)
		}
	}
	p.editServer(d.format, s, entry, func(t text, edited []byte) []byte {
		want := meaning(d.format, edited)
		// Another server may have the same lines, so each place is tried.
		for from := 0; was.After != ""; from++ {
			i := bytes.Index(t.body[from:], []byte(was.After))
			if i < 0 {
				break
			}
			from += i
			if exact := slices.Concat(t.body[:from], []byte(was.Before), t.body[from+len(was.After):]); meaning(d.format, exact) == want {
				return exact
			}
		}
		return edited
	})
	return p, p.err
}

// unwrapAll adds the steps that leave none of the agent's servers in need of Easel.
func (p *Plan) unwrapAll() {
	all, _ := p.machine.Servers(p.agent) // the plan has failed already if the file cannot be read
	for _, s := range all {
		own, err := p.machine.planUnwrap(p.agent, s)
		if err != nil {
			p.StillWrapped = append(p.StillWrapped, err.Error()+".")
			continue
		}
		for _, step := range own.Steps {
			step.apply = func(ctx context.Context) error { return own.Apply(ctx, func(Step) {}) }
			p.Steps = append(p.Steps, step)
		}
	}
}

// editServer plans to change a registration, and nothing else in its file. Finish has the last word on the text.
func (p *Plan) editServer(f format, s Server, entry object, finish func(t text, edited []byte) []byte) {
	if p.edit(Part(fmt.Sprintf("wrapper of %q", s.Name)), s.path, func(t text) ([]byte, error) {
		settings, err := f.parse(t)
		if err != nil {
			return nil, err
		} else if !sameJSON(jsonx.Marshal(objectAt(settings, s.at)), jsonx.Marshal(s.entry)) {
			return nil, fmt.Errorf("%q has just been changed; try again", s.Name)
		}
		edited, err := f.update(t, s.at, s.entry, entry)
		if err != nil {
			return nil, err
		}
		if objectAt(settings, s.at[:len(s.at)-1])[s.Name] = entry; meaning(f, edited) != string(jsonx.Marshal(settings)) {
			return nil, fmt.Errorf("%q is written in a form that Easel cannot edit; put `easel wrap` in front of it by hand", s.Name)
		}
		return finish(t, edited), nil
	}) {
		p.Steps[len(p.Steps)-1].Removes = p.remove
	}
}

// meaning is the same for two texts that hold the same settings.
func meaning(f format, body []byte) string {
	settings, _ := f.parse(text{body: body}) // one that does not parse has none
	return string(jsonx.Marshal(settings))
}

// changedLines returns what is left of two texts without the lines that they start and end with alike.
func changedLines(a, b []byte) (before, after string) {
	x, y := slices.Collect(strings.Lines(string(a))), slices.Collect(strings.Lines(string(b)))
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return strings.Join(x, ""), strings.Join(y, "")
}
