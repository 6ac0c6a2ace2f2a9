package extension

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// An AgentState is what Easel knows of the agent. The zero value is that of one in a terminal, which tells it nothing.
type AgentState struct {
	// Known is set if Easel runs the agent.
	Known bool
	// Mode is in Copilot's words: "plan", "autopilot", or by default "interactive".
	Mode          string
	Model, Effort string
	Models        []Model
	// Title is the conversation's.
	Title string
	// Plan is the agent's latest list of steps.
	Plan    []Step
	Working bool
}

// A Model is one that the agent offers.
type Model struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// A Step is part of the agent's plan. Its status is "pending", "in_progress" or "done".
type Step struct{ Title, Status string }

func (s AgentState) mode() string { return cmp.Or(s.Mode, "interactive") }

// query answers a method that only reads, or returns nil if Easel does not know the answer.
func (m *Manager) query(method string) any {
	started := m.started.UTC().Format(time.RFC3339)
	switch method {
	case "session.canvas.list":
		return object{"canvases": m.cfg.Canvases.Catalog()}
	case "session.canvas.listOpen":
		return object{"openCanvases": m.readyInstances()}
	case "session.extensions.list":
		return object{"extensions": briefly(m.List())}
	case "session.commands.list":
		list := []object{}
		for _, c := range m.Commands() {
			list = append(list, object{"name": c.Name, "description": c.Description, "kind": "client", "allowDuringAgentExecution": true})
		}
		return object{"commands": list}
	case "session.permissions.paths.list":
		return object{"primary": m.cfg.Dir, "directories": append([]string{m.cfg.Dir}, m.cfg.AllowedDirs...)}
	case "session.metadata.snapshot":
		return object{
			"sessionId": m.cfg.SessionID, "startTime": started, "modifiedTime": time.Now().UTC().Format(time.RFC3339),
			"workingDirectory": m.cfg.Dir, "workspacePath": m.scopes.Workspace(), "clientName": "easel",
			"isRemote": false, "alreadyInUse": false, "currentMode": m.cfg.Host.AgentState().mode(), "sessionLimits": nil,
		}
	case "session.agent.getCurrent":
		// Easel selects no custom agent.
		return object{"agent": nil}
	case "session.tasks.list":
		// These are the tasks of tasks.startAgent, which Easel refuses.
		return object{"tasks": []object{}}
	case "account.getQuota":
		// Easel has no account, and so no quota.
		return object{"quotaSnapshots": object{}}
	case "session.usage.getMetrics":
		// Easel pays for no model, so it has spent nothing.
		return object{
			"sessionStartTime": started, "totalUserRequests": m.prompts.Load(), "modelMetrics": object{},
			"totalPremiumRequestCost": 0, "totalApiDurationMs": 0, "lastCallInputTokens": 0, "lastCallOutputTokens": 0,
			"codeChanges": object{"linesAdded": 0, "linesRemoved": 0, "filesModifiedCount": 0, "filesModified": []string{}},
		}
	}
	return m.cfg.Host.AgentState().query(method)
}

// query answers what the official types let go unanswered in any mode, and the rest only if it is known.
func (s AgentState) query(method string) any {
	switch method {
	case "session.mode.get":
		return s.mode()
	case "session.model.getCurrent":
		return struct {
			Model  string `json:"modelId,omitempty"`
			Effort string `json:"reasoningEffort,omitempty"`
		}{s.Model, s.Effort}
	case "session.name.get":
		return object{"name": orNull(s.Title)}
	case "session.plan.read":
		var text strings.Builder
		for _, step := range s.Plan {
			fmt.Fprintf(&text, "- [%s] %s\n", map[bool]string{true: "x", false: " "}[step.Status == "done"], step.Title)
		}
		return object{"exists": text.Len() > 0, "content": orNull(text.String()), "path": nil}
	case "session.plan.readSqlTodos":
		rows := []object{}
		for i, step := range s.Plan {
			rows = append(rows, object{"id": strconv.Itoa(i + 1), "title": step.Title, "status": step.Status})
		}
		return object{"rows": rows}
	case "session.model.list":
		if s.Known {
			return object{"list": append([]Model{}, s.Models...)}
		}
	case "session.metadata.isProcessing":
		if s.Known {
			return object{"processing": s.Working}
		}
	case "session.metadata.activity":
		if s.Known {
			return object{"hasActiveWork": s.Working, "abortable": s.Working}
		}
	}
	return nil
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// unsupported says that a method is not served, and why.
func unsupported(method string) string {
	name := strings.TrimPrefix(method, "session.")
	namespace, _, _ := strings.Cut(name, ".")
	reason := "it belongs to Copilot's own runtime, which Easel does not have"
	switch {
	case name == "model.list" || name == "metadata.isProcessing" || name == "metadata.activity":
		reason = "only Easel's chat knows that, and this agent runs elsewhere"
	case strings.HasPrefix(name, "ui.handlePending"):
		reason = "only the user answers a question, on the page"
	case namespace == "mode" || namespace == "model" || namespace == "permissions":
		reason = "the agent's mode, model and permissions are the user's to choose"
	case namespace == "tasks" || namespace == "fleet" || namespace == "workflow" || namespace == "agent":
		reason = "it starts no agents of its own; session.send asks the user's"
	case namespace == "skills" || namespace == "mcp" || namespace == "plugins" || namespace == "instructions" || namespace == "tools":
		reason = "the agent keeps its own skills, servers and tools, and does not show them to Easel"
	case namespace == "metadata" || namespace == "history" || namespace == "plan" || namespace == "name":
		reason = "the agent keeps its own conversation, which Easel can neither measure nor change"
	}
	return fmt.Sprintf("%.200s is not supported by Easel: %s.", method, reason)
}
