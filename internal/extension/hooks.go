package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// The hooks, by their names on the wire.
const (
	hookSessionStart = "sessionStart"
	hookPrompt       = "userPromptSubmitted"
	hookPreTool      = "preToolUse"
	hookPostTool     = "postToolUse"
	hookToolFailure  = "postToolUseFailure"
	hookAgentStop    = "agentStop"
	hookError        = "errorOccurred"
	hookSessionEnd   = "sessionEnd"
)

// HookText is text from one extension's hook, such as its additionalContext.
type HookText struct {
	ExtensionID string
	Text        string
}

func (e *extension) appendText(texts []HookText, text gjson.Result) []HookText {
	if strings.TrimSpace(text.Str) == "" {
		return texts
	}
	return append(texts, HookText{e.id, text.Str})
}

// HasHooks reports whether any extension has a hook, for callers that must work to prepare one's input.
func (m *Manager) HasHooks() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.extensions, func(e *extension) bool { return e.offer != nil && e.offer.Hooks })
}

// SessionStart runs the onSessionStart hooks that have not run yet, and returns their context. Call
// it before every prompt, so that an extension that arrives late has its turn; a reload gives none a
// second one. The source is "new" or "resume".
func (m *Manager) SessionStart(ctx context.Context, source, initialPrompt string) (added []HookText) {
	for _, e := range m.withHook(hookSessionStart) {
		m.mu.Lock()
		greeted := e.greeted
		e.greeted = true
		m.mu.Unlock()
		if !greeted {
			out := e.hook(ctx, hookSessionStart, object{"source": source, "initialPrompt": initialPrompt})
			added = e.appendText(added, out.Get("additionalContext"))
			m.mu.Lock()
			e.greeted = out.Exists() || ctx.Err() == nil // one that was called off has its turn with the next prompt
			m.mu.Unlock()
		}
	}
	return added
}

// PromptSubmitted runs the onUserPromptSubmitted hooks, each on the prompt as the one before left it.
// It returns the prompt to send and the context to add.
func (m *Manager) PromptSubmitted(ctx context.Context, prompt string) (modified string, added []HookText) {
	for _, e := range m.withHook(hookPrompt) {
		out := e.hook(ctx, hookPrompt, object{"prompt": prompt})
		prompt = cmp.Or(out.Get("modifiedPrompt").Str, prompt)
		added = e.appendText(added, out.Get("additionalContext"))
	}
	return prompt, added
}

// A Decision is what hooks say about a tool call. It is empty if they say nothing.
type Decision string

// The decisions. Deny wins over Ask, and Ask over Allow.
const (
	Allow Decision = "allow" // only from an extension that the user lets answer permission requests
	Ask   Decision = "ask"
	Deny  Decision = "deny"
)

// A ToolCheck is the outcome of the onPreToolUse hooks.
type ToolCheck struct {
	Decision   Decision
	DecidedBy  string // an extension's id
	Reason     string
	Arguments  json.RawMessage // as the hooks left them
	ModifiedBy []string        // the extensions that changed the arguments
	Context    []HookText
}

// PreToolUse runs the onPreToolUse hooks, each on the arguments as the one before left them, until one denies.
func (m *Manager) PreToolUse(ctx context.Context, call ToolCall) ToolCheck {
	check := ToolCheck{Arguments: call.Arguments}
	for _, e := range m.withHook(hookPreTool) {
		out, r := e.hookOn(ctx, hookPreTool, object{"toolName": call.Name, "toolArgs": orEmpty(check.Arguments)})
		check.Context = e.appendText(check.Context, out.Get("additionalContext"))
		if args := out.Get("modifiedArgs"); args.IsObject() {
			check.Arguments, check.ModifiedBy = json.RawMessage(args.Raw), append(check.ModifiedBy, e.id)
		}
		decision := Decision(out.Get("permissionDecision").Str)
		if decision == Deny || decision == Ask || decision == Allow && check.Decision == "" && r.tryPermit() {
			check.Decision, check.DecidedBy, check.Reason = decision, e.id, out.Get("permissionDecisionReason").Str
		}
		if decision == Deny {
			break
		}
	}
	return check
}

// A ToolReview is the outcome of the hooks that follow a tool call.
type ToolReview struct {
	Result     ToolResult // as the hooks left it
	ModifiedBy []string   // the extensions that changed it
	Context    []HookText
}

// PostToolUse runs the onPostToolUse hooks, each on the result as the one before left it, or the
// onPostToolUseFailure hooks if the call failed.
func (m *Manager) PostToolUse(ctx context.Context, call ToolCall, result ToolResult) ToolReview {
	review, hook := ToolReview{Result: result}, hookPostTool
	review.Result.Type = cmp.Or(result.Type, "success")
	if result.Failed() {
		hook = hookToolFailure
	}
	for _, e := range m.withHook(hook) {
		input := object{"toolName": call.Name, "toolArgs": orEmpty(call.Arguments)}
		if result.Failed() {
			input["error"] = result.Text
		} else {
			input["toolResult"] = review.Result
		}
		out := e.hook(ctx, hook, input)
		review.Context = e.appendText(review.Context, out.Get("additionalContext"))
		if modified := out.Get("modifiedResult"); modified.Type != gjson.Null && !result.Failed() {
			review.Result, review.ModifiedBy = toolResult(modified), append(review.ModifiedBy, e.id)
		}
	}
	return review
}

// AgentStop runs the onAgentStop hooks at the end of a turn, and returns the reasons of those that
// want the agent to go on. Set again if the turn was itself caused by such a reason.
func (m *Manager) AgentStop(ctx context.Context, again bool) (reasons []HookText) {
	for _, e := range m.withHook(hookAgentStop) {
		out := e.hook(ctx, hookAgentStop, object{"stopReason": "end_turn", "stop_hook_active": again})
		if out.Get("decision").Str == "block" {
			reasons = e.appendText(reasons, out.Get("reason"))
		}
	}
	return reasons
}

// ErrorOccurred runs the onErrorOccurred hooks, and returns what they want the user to be told.
// The errorContext is "model_call", "tool_execution", "system" or "user_input".
func (m *Manager) ErrorOccurred(ctx context.Context, message, errorContext string, recoverable bool) (notices []HookText) {
	for _, e := range m.withHook(hookError) {
		out := e.hook(ctx, hookError, object{"error": message, "errorContext": errorContext, "recoverable": recoverable})
		notices = e.appendText(notices, out.Get("userNotification"))
		if handling := out.Get("errorHandling").Str; handling != "" {
			e.log.Printf("errorHandling %q was ignored: the agent handles its own errors", handling)
		}
	}
	return notices
}

func (m *Manager) withHook(hook string) []*extension {
	m.mu.Lock()
	defer m.mu.Unlock()
	var found []*extension
	for _, e := range m.extensions {
		if e.offer.hasHook(hook) {
			found = append(found, e)
		}
	}
	return found
}

func (e *extension) hook(ctx context.Context, hook string, input object) gjson.Result {
	output, _ := e.hookOn(ctx, hook, input)
	return output
}

// hookOn returns a hook's output, which is empty if the hook failed, and the run that gave it.
func (e *extension) hookOn(ctx context.Context, hook string, input object) (gjson.Result, *run) {
	cfg := e.m.cfg
	input["sessionId"], input["timestamp"], input["cwd"] = cfg.SessionID, time.Now().UnixMilli(), cfg.Dir
	answer, r := e.consult(ctx, hook+" hook", "hooks.invoke", object{"sessionId": cfg.SessionID, "hookType": hook, "input": input})
	return answer.Get("output"), r
}

// consult makes a call that the session can do without, and logs its failure. A callback that has
// missed its deadline is skipped until that call returns, so that it delays the session only once.
func (e *extension) consult(ctx context.Context, callback, method string, params object) (gjson.Result, *run) {
	m := e.m
	ctx, cancel := e.withDeadline(ctx, m.cfg.HookTimeout)
	defer cancel()
	r, err := e.acquire(ctx, CodeUnavailable, false)
	if err != nil {
		return gjson.Result{}, nil
	}

	var answer json.RawMessage
	returned := false
	done := make(chan struct{})
	m.mu.Lock()
	// While the run is current, its supervisor keeps Close from having finished its wait.
	skip := r.overdue[callback] || e.run != r
	if !skip {
		m.workers.Go(func() {
			defer close(done)
			var err error
			if answer, err = r.conn.Call(r.ctx, method, params); err != nil && r.ctx.Err() == nil {
				e.log.Printf("its %s failed: %v", callback, r.hinted(err.Error()))
			}
			m.mu.Lock()
			defer m.mu.Unlock()
			returned = true
			delete(r.overdue, callback)
		})
	}
	m.mu.Unlock()
	if skip {
		return gjson.Result{}, nil
	}

	select {
	case <-done:
		return gjson.ParseBytes(answer), r
	case <-ctx.Done():
	}
	if errors.Is(context.Cause(ctx), errOverdue) {
		m.mu.Lock()
		r.overdue[callback] = !returned
		m.mu.Unlock()
		warning := fmt.Sprintf("Its %s did not answer within %s, and is skipped until it does.", callback, m.cfg.HookTimeout)
		e.log.Printf("%s", warning)
		_ = m.cfg.Host.Log(LogEntry{ExtensionID: e.id, ExtensionName: e.name, Level: "warning", Message: warning})
	}
	return gjson.Result{}, nil
}
