package planhook

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/jsonx"
)

func dialects() map[string]dialect {
	decide := func(decision string) func(string) jsonx.Object {
		return func(reason string) jsonx.Object {
			return jsonx.Object{}.With("decision", decision).With("reason", reason)
		}
	}
	// No answer of a hook's can take the place of Codex's or Gemini CLI's own dialog.
	confirm := func(gjson.Result, plan, string) jsonx.Object {
		return jsonx.Object{}.With("systemMessage", "You approved this plan in Easel.")
	}
	return map[string]dialect{
		"claude": {find: claudePlan, approve: claudeAllows, refuse: func(reason string) jsonx.Object {
			return claudeDecides(jsonx.Object{}.With("behavior", "deny").With("message", reason))
		}},
		"codex": {find: codexPlan, approve: confirm, refuse: decide("block")},
		// Where a policy allows the tool, Gemini CLI would take silence for an approval.
		"gemini": {find: geminiPlan, approve: confirm, refuse: decide("deny"), pass: jsonx.Object{}.With("decision", "ask")},
		// Its side is the bridge's extension, which passes the answer on to Copilot CLI's dialog.
		"copilot": {
			find: func(_ Hook, in gjson.Result) (plan, error) { return plan{text: in.Get("plan").Str}, nil },
			approve: func(_ gjson.Result, _ plan, notes string) jsonx.Object {
				return jsonx.Object{}.With("approved", true).Unless("feedback", notes)
			},
			refuse: func(reason string) jsonx.Object {
				return jsonx.Object{}.With("approved", false).With("feedback", reason)
			},
		},
	}
}

func specific(event string, output jsonx.Object) jsonx.Object {
	return jsonx.Object{}.With("hookSpecificOutput", output.With("hookEventName", event))
}

// claudePlan prefers the file, since the text in the event can be older.
func claudePlan(h Hook, in gjson.Result) (plan, error) {
	if path := in.Get("tool_input.planFilePath").Str; path != "" {
		if p, err := h.read(path); err == nil || fault.From(err).Code != files.CodeFileNotFound {
			return p, err
		}
	}
	return plan{text: in.Get("tool_input.plan").Str}, nil
}

// claudeAllows sends the tool's input back, without which Claude Code ignores the approval.
func claudeAllows(in gjson.Result, p plan, _ string) jsonx.Object {
	input := slices.DeleteFunc(jsonx.Members(json.RawMessage(in.Get("tool_input").Raw)), func(m jsonx.Member) bool { return m.Name == "plan" })
	return claudeDecides(jsonx.Object{}.With("behavior", "allow").With("updatedInput", input.With("plan", p.text)))
}

func claudeDecides(decision jsonx.Object) jsonx.Object {
	return specific("PermissionRequest", jsonx.Object{}.With("decision", decision))
}

func geminiPlan(h Hook, in gjson.Result) (plan, error) {
	dir, name := h.Getenv("GEMINI_PLANS_DIR"), in.Get("tool_input.plan_filename").Str
	if inside, err := filepath.Rel(dir, name); err == nil && filepath.IsAbs(name) {
		name = inside
	}
	if dir == "" || !filepath.IsLocal(name) {
		return plan{}, fmt.Errorf("%q is not in Gemini CLI's folder of plans", name)
	}
	return h.read(filepath.Join(dir, name))
}
