// Package check runs an extension through the mistakes that extensions are known to make, with no agent
// and no browser.
//
// The extension runs on the real runtime, in a session and a COPILOT_HOME that are thrown away. Its
// canvases are opened and closed, but no tool runs, and no action that the caller has not named.
// Check the probe's types with "npx tsc -p internal/extension/sdk".
package check

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
)

// Config says what to check.
type Config struct {
	// Dir is the extension's folder, as an absolute path without links.
	Dir string
	// Runtime gives the working directory, Node, the environment and the reserved tool names.
	// Its StopGrace is also the time that onClose gets.
	Runtime extension.Config
	// Canvas is the id of the one canvas to open; by default, all are.
	Canvas string
	// Input is what canvases are opened with; by default, what their schemas suggest.
	Input json.RawMessage
	// Actions are invoked once each, in order, on every canvas that has them.
	Actions []Action
	// Strict makes a warning count against [Report.OK].
	Strict bool
}

// An Action is a call that the author has asked for.
type Action struct {
	Name  string
	Input json.RawMessage
}

// A checker is one run. Only its witness is used by more than one goroutine.
type checker struct {
	cfg        Config
	scratch    string
	folder     discover.Folder
	report     *Report
	witness    *witness
	canvases   *canvas.Registry
	extensions *extension.Manager
}

// Run checks an extension. What is wrong with the extension is in the report, and not an error.
func Run(ctx context.Context, cfg Config) (*Report, error) {
	scratch, err := os.MkdirTemp("", "easel-check-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	c, err := newChecker(cfg, scratch)
	if err != nil {
		return nil, err
	}
	defer c.extensions.Close(ctx)

	c.checkFiles()
	if c.folder.Entry != "" && c.checkLoad(ctx) {
		c.checkDeclaration()
		for _, target := range c.targets() {
			c.checkCanvas(ctx, target)
		}
		if len(c.canvases.Catalog()) == 0 {
			c.checkReload(ctx, c.step("reload", ""))
		}
		c.checkExit(ctx)
		c.checkStdout()
		c.checkBinding()
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("the check was interrupted: %w", ctx.Err())
	}
	r := c.report
	if r.OK = r.Count(Fail) == 0 && (!cfg.Strict || r.Count(Warn) == 0); !r.OK {
		r.Log = c.inspect().LogTail
	}
	return r, nil
}

func newChecker(cfg Config, scratch string) (*checker, error) {
	cfg.Runtime.StopGrace = cmp.Or(cfg.Runtime.StopGrace, 5*time.Second)
	c := &checker{cfg: cfg, scratch: scratch, folder: discover.Scopes{}.Folder(discover.Project, cfg.Dir), witness: new(witness)}
	c.report = &Report{Name: c.folder.Name, Dir: cfg.Dir}
	c.canvases = canvas.NewRegistry(canvas.Config{Observer: c.witness, CloseTimeout: cfg.Runtime.StopGrace, ActionTimeout: time.Minute})

	runtime := cfg.Runtime
	runtime.Home, runtime.CopilotHome = filepath.Join(scratch, "state"), filepath.Join(scratch, "copilot")
	runtime.SessionID, runtime.Canvases, runtime.Host = uuid.NewString(), c.canvases, c.witness
	runtime.Only, runtime.Preload, runtime.Stray = cfg.Dir, filepath.Join(scratch, "probe.mjs"), c.witness
	runtime.SDKPath = "" // the probe knows only our own
	c.extensions = extension.New(runtime)
	c.witness.extensions, c.witness.Observer = c.extensions, c.extensions.CanvasEvents()
	return c, os.WriteFile(runtime.Preload, probe, 0o600)
}

func (c *checker) step(check, canvasID string) step { return step{c.report, check, canvasID} }

func (c *checker) inspect() extension.Details {
	details, _ := c.extensions.Inspect(c.folder.ID) // it is unknown only if it was never started
	return details
}

// targets returns the canvases to open, and fails the names in the configuration that match nothing.
func (c *checker) targets() []canvas.Canvas {
	s, catalog := c.step("discovery", ""), c.canvases.Catalog()
	if c.cfg.Canvas != "" {
		catalog = slices.DeleteFunc(catalog, func(t canvas.Canvas) bool { return t.CanvasID != c.cfg.Canvas })
		if len(catalog) == 0 {
			s.fail(fmt.Sprintf("there is no canvas %q", c.cfg.Canvas), "Declare it, or name one of: "+listed(c.inspect().Canvases)+".")
			return nil
		}
	}
	var declared []string
	for _, t := range catalog {
		declared = append(declared, actionNames(t)...)
	}
	for _, a := range c.cfg.Actions {
		if !slices.Contains(declared, a.Name) {
			s.fail(fmt.Sprintf("there is no action %q", a.Name), "Declare it, or name one of: "+listed(declared)+".")
		}
	}
	return catalog
}

func actionNames(c canvas.Canvas) (names []string) {
	for _, a := range c.Actions {
		names = append(names, a.Name)
	}
	return names
}

func listed(names []string) string { return cmp.Or(strings.Join(names, ", "), "none") }
