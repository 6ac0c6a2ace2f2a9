package check

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/lazy"
)

// The instances that a trial opens.
const first, second = "check-1", "check-2"

// missingProgram matches Node's error for a child process whose program it cannot find.
var missingProgram = lazy.Regexp(`\bspawn(Sync)? \S+ ENOENT\b`)

// A trial is the checks of one canvas.
type trial struct {
	*checker
	canvas canvas.Canvas
	input  json.RawMessage
}

func (c *checker) checkCanvas(ctx context.Context, target canvas.Canvas) {
	t := trial{c, target, c.cfg.Input}
	if t.input == nil {
		t.input = suggestedInput(target.InputSchema)
	}
	t.checkHandlers()
	if t.checkOpen(ctx) {
		served := t.checkPage(ctx)
		t.checkActions(ctx)
		t.checkRefusals(ctx)
		t.checkReserved(ctx)
		t.checkReopen(ctx, served)
		t.checkRevival(ctx, served)
		t.checkClose(ctx)
	}
	for _, n := range t.own("context-id") {
		t.step("context").fail(fmt.Sprintf("%s reads ctx.id%s, which is undefined", n.Text, t.where(n)),
			"Use ctx.canvasId for the kind of canvas, or ctx.instanceId for the panel.")
	}
}

func (t trial) step(check string) step { return t.checker.step(check, t.canvas.CanvasID) }

// own returns the notes of a kind that are about this canvas.
func (t trial) own(kind string) []note {
	return slices.DeleteFunc(t.notes(kind), func(n note) bool { return n.Canvas != t.canvas.CanvasID })
}

func (t trial) open(ctx context.Context, instanceID string, input json.RawMessage) error {
	_, err := t.canvases.Open(ctx, canvas.OpenRequest{CanvasID: t.canvas.CanvasID, InstanceID: instanceID, Input: input})
	return err
}

func (t trial) instance(id string) canvas.Instance {
	for _, i := range t.canvases.Instances() {
		if i.InstanceID == id {
			return i
		}
	}
	return canvas.Instance{}
}

func (t trial) servers() int { return len(t.live("listen", t.inspect().PID)) }

func (t trial) checkHandlers() {
	s := t.step("handlers")
	for _, n := range t.own("no-handler") {
		s.fail(fmt.Sprintf("the action %q has no handler", n.Text), "Add `handler: (ctx) => ...` to its entry in actions.")
	}
	s.pass(fmt.Sprintf("every action has a handler (%s)", listed(actionNames(t.canvas))))
}

func (t trial) checkOpen(ctx context.Context) bool {
	s := t.step("open")
	err := t.open(ctx, first, t.input)
	switch code := codeOf(err); {
	case err == nil:
		s.pass(fmt.Sprintf("it opens as %q", t.instance(first).Title))
	case code == canvas.CodeInputInvalid && t.cfg.Input == nil && len(t.cfg.Actions) == 0:
		s.warn("it needs input, so it was not opened and its other checks did not run. "+err.Error(),
			`Pass --input JSON, or give each required property a "default" or "examples".`)
	case code == canvas.CodeInputInvalid:
		s.fail(err.Error(), "Pass --input JSON that fits, with --canvas ID if the canvases differ.")
	case code == canvas.CodeURLNotLoopback:
		s.fail(err.Error(), `Serve the page with listen(0, "127.0.0.1"), and return that address.`)
	case code == canvas.CodeTimeout:
		s.fail(err.Error(), "Return from open once the server listens, and do slow work afterwards.")
	case missingProgram().MatchString(err.Error()) && len(t.cfg.Actions) == 0:
		s.warn("it runs a program that is not installed here, so its other checks did not run: "+err.Error(),
			"Install the program, or pass --input JSON with which open does without it.")
	default:
		s.fail(err.Error(), "Mend open, or pass the input that it needs with --input JSON.")
	}
	return err == nil
}

// checkPage reports whether the canvas has a page that loads.
func (t trial) checkPage(ctx context.Context) bool {
	s, address := t.step("page"), t.instance(first).URL
	if address == "" {
		s.skip("open returned no url, so the tab shows only its title and actions")
		return false
	}
	got, err := fetch(ctx, address)
	if err != nil {
		s.fail(err.Error(), "Wait until the server listens before open returns, and answer the returned path with the page.")
	} else if got.mediaType != "text/html" {
		s.warn(fmt.Sprintf("the page is served as %q, so it gets no theme", got.mediaType), `Set Content-Type to "text/html; charset=utf-8".`)
	} else if got.ownAddress != "" {
		s.warn(fmt.Sprintf("the page names its server as %s. Easel shows it from another origin, so the browser blocks a "+
			"fetch from there", got.ownAddress),
			`Use relative URLs, such as "/events", and location.host for a WebSocket.`)
	}
	s.pass("it serves HTML from loopback")
	return err == nil
}

func (t trial) checkActions(ctx context.Context) {
	const throwIt = `Throw new CanvasError("code", "message"), so that the agent sees a failure.`
	s := t.step("action")
	if len(t.cfg.Actions) == 0 && len(t.canvas.Actions) > 0 {
		s.skip("none was named with --action NAME[=JSON]")
	}
	for _, a := range t.cfg.Actions {
		if !slices.Contains(actionNames(t.canvas), a.Name) {
			continue
		}
		errorsBefore := len(t.own("returned-error"))
		raw, err := t.canvases.Invoke(ctx, canvas.InvokeRequest{InstanceID: first, ActionName: a.Name, Input: a.Input})
		switch result := gjson.ParseBytes(raw); {
		case codeOf(err) == canvas.CodeHandlerError:
			s.fail(a.Name+" threw: "+err.Error(),
				"Mend the handler, whose stack is in the log. For a failure that you expect, throw a CanvasError.")
		case err != nil:
			s.fail(a.Name+" failed: "+err.Error(),
				fmt.Sprintf("Mend the handler, or pass the input that it needs with --action '%s=JSON'.", a.Name))
		case len(t.own("returned-error")) > errorsBefore:
			s.fail(a.Name+" returned an Error, which reaches the agent as a success", throwIt)
		case result.Get("textResultForLlm").Exists(), result.Get("content.0.type").Str == "text" && len(result.Map()) == 1:
			s.fail(fmt.Sprintf("%s returned a tool result's wrapper: %s", a.Name, excerpt.Start(string(raw), 100)), "Return the value itself.")
		case result.Get("error").Str != "" || result.Get("error").IsObject():
			s.warn(fmt.Sprintf("%s returned an error as its value: %s", a.Name, excerpt.Start(string(raw), 100)), throwIt)
		default:
			s.add(Pass, fmt.Sprintf("%s returned %s", a.Name, excerpt.Start(string(raw), 100)), "")
		}
	}
}

// checkRefusals sends input that is known to break each schema, which therefore reaches no handler.
func (t trial) checkRefusals(ctx context.Context) {
	s, refused := t.step("input"), 0
	try := func(subject string, schema json.RawMessage, named bool, call func(json.RawMessage) error) {
		const shape = `{type: "object", properties: {...}, required: [...]}`
		switch bad := badInput(schema); {
		case bad == nil && len(gjson.ParseBytes(schema).Map()) > 0:
			s.warn("the inputSchema of "+subject+" refuses nothing", "Write it as a JSON Schema: "+shape+".")
		case bad == nil && named:
			s.warn(subject+" takes input, but has no inputSchema to check it", "Add inputSchema: "+shape+".")
		case bad == nil:
		case codeOf(call(bad)) == canvas.CodeInputInvalid:
			refused++
		default:
			s.fail(fmt.Sprintf("%s did not refuse %s with %s", subject, bad, canvas.CodeInputInvalid),
				"Keep the canvas declared and open while the extension runs.")
		}
	}
	given := func(input json.RawMessage) bool { return len(gjson.ParseBytes(input).Map()) > 0 }
	try("the canvas", t.canvas.InputSchema, given(t.input), func(bad json.RawMessage) error { return t.open(ctx, second, bad) })
	for _, a := range t.canvas.Actions {
		named := slices.ContainsFunc(t.cfg.Actions, func(b Action) bool { return b.Name == a.Name && given(b.Input) })
		try(fmt.Sprintf("the action %q", a.Name), a.InputSchema, named, func(bad json.RawMessage) error {
			_, err := t.canvases.Invoke(ctx, canvas.InvokeRequest{InstanceID: first, ActionName: a.Name, Input: bad})
			return err
		})
	}
	if refused > 0 {
		s.pass("bad input is refused by " + plural(refused, "schema"))
	} else {
		s.skip("there is no schema to break")
	}
}

func (t trial) checkReserved(ctx context.Context) {
	s := t.step("reserved")
	_, err := t.canvases.Invoke(ctx, canvas.InvokeRequest{InstanceID: first, ActionName: canvas.MethodOpen})
	if codeOf(err) != canvas.CodeReservedActionName {
		s.fail("canvas.open was not refused as an action", "Report this as a bug in Easel.")
	}
	s.pass("canvas.open is refused as an action")
}

// checkReopen calls open again in the same process: for the same instance, and then for another.
func (t trial) checkReopen(ctx context.Context, served bool) {
	const reuse = "Keep each instance's server in a Map by ctx.instanceId, reuse it in open, and listen on port 0."
	_ = t.open(ctx, first, t.input) // waits for the restart, if an action has crashed the process
	s, before := t.step("reopen"), t.servers()
	// The registry spares the provider a repeated open, unless the instance is stale.
	t.canvases.ProviderDown(t.folder.ID)
	if err := t.comeBack(ctx, served); err != nil {
		s.fail("a second open of the same instance failed: "+err.Error(), reuse)
		return
	}
	if t.servers() > before {
		s.warn("a second open of the same instance starts another server, and leaves the first running", reuse)
	}

	err := t.open(ctx, second, t.input)
	if err == nil && served {
		_, err = fetch(ctx, t.instance(second).URL)
	}
	if code := codeOf(err); err != nil && code != fault.Internal && !strings.HasPrefix(code, "canvas_") {
		s.warn("it refuses a second instance: "+err.Error(), "Let two panels show the same data, if you can.")
	} else if err != nil {
		s.fail("a second instance failed: "+err.Error(), reuse)
	}
	if t.close(ctx, second) && err == nil && served {
		if _, err := fetch(ctx, t.instance(first).URL); err != nil {
			s.warn("closing one instance broke the other: "+err.Error(), "In onClose, stop only what belongs to ctx.instanceId.")
		}
	}
	s.pass("it opens again, and beside a second instance")
}

func (t trial) checkRevival(ctx context.Context, served bool) {
	s := t.step("reload")
	if !t.checkReload(ctx, s) {
		return
	}
	err := t.comeBack(ctx, served)
	if err != nil {
		s.fail("the instance did not come back: "+err.Error(),
			"A new process gets the same open again. Load the state from files there, and expect those that the last process left.")
	}
	s.pass("it comes back after a reload")
}

// comeBack opens the first instance if it is stale, and loads its page if it had one.
func (t trial) comeBack(ctx context.Context, served bool) error {
	err := t.open(ctx, first, t.input)
	if err == nil && served {
		_, err = fetch(ctx, t.instance(first).URL)
	}
	return err
}

// close closes an instance, and reports whether that ended in time.
func (t trial) close(ctx context.Context, instanceID string) bool {
	began := time.Now()
	_ = t.canvases.Close(ctx, instanceID) // it fails only if the instance never opened
	return time.Since(began) < t.cfg.Runtime.StopGrace
}

func (t trial) checkClose(ctx context.Context) {
	s := t.step("close")
	if !t.close(ctx, first) {
		s.fail(fmt.Sprintf("onClose did not return within %s", t.cfg.Runtime.StopGrace),
			"End event streams and call server.closeAllConnections() before you wait for the server to close.")
		return
	}
	for _, n := range t.own("close-threw") {
		s.fail("onClose threw "+n.Text, "Mend onClose. Hosts ignore its failure, so what it should release stays open.")
	}
	// A server that all instances share may stay. One more for each instance may not.
	if before := t.servers(); t.open(ctx, second, t.input) == nil && t.close(ctx, second) && t.servers() > before {
		s.warn("each instance leaves a server running once it is closed", "Close the instance's server in onClose.")
	}
	s.pass("it closes in time")
}

// codeOf returns "" for no error.
func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return fault.From(err).Code
}
