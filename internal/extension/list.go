package extension

import (
	"cmp"
	"maps"
	"slices"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension/discover"
)

// A Status says what an extension is doing.
type Status string

// The statuses.
const (
	Untrusted Status = "untrusted" // in the project, and the user has not agreed to run it
	Idle      Status = "idle"      // served from its cached declaration until its first use
	Starting  Status = "starting"  // also between a crash and the restart, and while its join waits for the user
	Running   Status = "running"
	Failed    Status = "failed"
	Disabled  Status = "disabled"
)

// Info describes an extension.
type Info struct {
	ID     string          `json:"id"`
	Name   string          `json:"name"`
	Source discover.Source `json:"source"`
	Status Status          `json:"status"`
	PID    int             `json:"pid,omitempty"`
	// Problem says why it failed or is restarting, or what it waits for.
	Problem string `json:"problem,omitempty"`
	// Asks is what it wants and the user has not decided. Denied is what it wants and was refused.
	Asks   Access `json:"asks,omitzero"`
	Denied Access `json:"denied,omitzero"`
	Dir    string `json:"-"`
	Rights Rights `json:"-"`
}

// Details is an [Info] with what is needed for debugging.
type Details struct {
	Info
	Path     string   `json:"path"` // the entry file, or the folder if there is none
	Canvases []string `json:"canvases,omitempty"`
	Tools    []string `json:"tools,omitempty"`
	Commands []string `json:"commands,omitempty"`
	Withheld []string `json:"withheld,omitempty"` // names of the variables that it cannot see
	LogPath  string   `json:"logPath"`
	LogTail  string   `json:"logTail"`
}

// List returns every extension, in id order. It is never nil.
func (m *Manager) List() []Info {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]Info{}, m.list()...)
}

// Installed is [Manager.List] outside a session. It runs nothing, so an extension
// that a session would run is [Idle]. Of the required fields, cfg needs only the three folders.
func Installed(cfg Config) []Info {
	cfg.Canvases = canvas.NewRegistry(canvas.Config{})
	m := New(cfg)
	defer m.cancel()
	list := []Info{}
	for _, f := range m.survey() {
		e := &extension{m: m, id: f.ID, name: f.Name, found: f}
		e.status, e.problem = e.obstacle()
		e.status = cmp.Or(e.status, Idle)
		list = append(list, e.info())
	}
	return list
}

func (m *Manager) list() []Info {
	var list []Info
	for _, e := range m.extensions {
		list = append(list, e.info())
	}
	return list
}

func (e *extension) info() Info {
	info := Info{ID: e.id, Name: e.name, Source: e.found.Source, Status: e.status, Problem: e.problem, Dir: e.found.Dir}
	info.Asks, info.Denied = e.access()
	info.Rights = e.rights()
	if e.run != nil {
		info.PID = e.run.pid
		if e.run.held != nil {
			info.Problem = "it is waiting for the user to grant or deny " + listed(info.Asks.Env) + " on the page"
		}
	}
	return info
}

// briefly returns a list as extensions see it. The protocol has no idle and no untrusted, so each
// reads as the status that behaves the same.
func briefly(list []Info) []Info {
	brief := []Info{}
	for _, e := range list {
		switch e.Status {
		case Idle:
			e.Status = Running
		case Untrusted:
			e.Status = Disabled
		}
		brief = append(brief, Info{ID: e.ID, Name: e.Name, Source: e.Source, Status: e.Status, PID: e.PID})
	}
	return brief
}

// Inspect describes one extension, given by id or name.
func (m *Manager) Inspect(name string) (Details, error) {
	m.mu.Lock()
	e, err := m.find(name)
	if err != nil {
		m.mu.Unlock()
		return Details{}, err
	}
	d := Details{Info: e.info(), Path: e.found.Entry, LogPath: e.log.Path}
	if d.Path == "" {
		d.Path = e.found.Dir
	}
	if e.offer != nil {
		for _, c := range e.offer.Canvases {
			d.Canvases = append(d.Canvases, c.ID)
		}
		for _, t := range e.offer.Tools {
			d.Tools = append(d.Tools, t.Name)
		}
		for _, c := range e.offer.Commands {
			d.Commands = append(d.Commands, c.Name)
		}
	}
	_, withheld := m.environment()
	granted := e.grantedEnv()
	d.Withheld = slices.DeleteFunc(slices.Sorted(maps.Keys(withheld)), func(name string) bool { return granted[name] != "" })
	m.mu.Unlock()
	d.LogTail = e.log.Tail()
	return d, nil
}

// Note adds a line to an extension's log, such as why something that it asked for cannot be done.
func (m *Manager) Note(extensionID, text string) {
	m.mu.Lock()
	e, err := m.find(extensionID)
	m.mu.Unlock()
	if err == nil {
		e.log.Printf("%s", text)
	}
}
