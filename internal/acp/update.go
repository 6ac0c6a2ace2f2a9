package acp

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"
)

// An Update is news of a conversation.
type Update struct {
	Conversation string
	// News is a [Chunk], [ToolNews], [Plan], [Commands], [Options], [CurrentMode], [Title], [Usage] or [Notice],
	// or nil for what Easel has no use for.
	News any
}

// A Speaker is whose words a [Chunk] has.
type Speaker int

// The speakers. The user's words come only as history.
const (
	Replying Speaker = iota
	Thinking
	User
)

// A Chunk is the next piece of a text.
type Chunk struct {
	Speaker Speaker
	// MessageID tells one text from the next, if the agent gives it.
	MessageID string
	Text      string
}

// A Plan is all the steps that the agent has set itself.
type Plan struct {
	Steps []Step `json:"steps"`
}

// A Step is part of a [Plan].
type Step struct {
	Text   string `json:"text"`
	Status string `json:"status" ts:"'pending' | 'in_progress' | 'completed'"`
}

// A Command is a slash command.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Hint        string `json:"hint,omitempty"`
	// Extension is the id of the extension that it belongs to, unless it is the agent's.
	Extension string `json:"extension,omitempty"`
}

// Usage says how full the context window is, and what the conversation has cost.
type Usage struct {
	Used int64 `json:"used"`
	Size int64 `json:"size"`
	Cost *Cost `json:"cost,omitempty"`
}

// A Notice is a word from the agent's program, not from its model.
type Notice struct {
	// Severity is "info", "warning" or "error".
	Severity, Text string
}

// A Cost is an amount of money.
type Cost struct {
	Amount   float64 `json:"amount"`
	Currency string  `json:"currency"`
}

type (
	// Commands are all of the agent's slash commands.
	Commands []Command
	// Options are all of the agent's config options. See [Merge].
	Options []Setting
	// CurrentMode is the value that the mode has changed to.
	CurrentMode string
	// Title is what the agent calls the conversation.
	Title string
)

// readUpdate takes what it understands, so that a field from a later version of the protocol costs no update.
func readUpdate(params gjson.Result) Update {
	return Update{Conversation: params.Get("sessionId").Str, News: readNews(params.Get("update"))}
}

func readNews(u gjson.Result) any {
	chunk := func(s Speaker) Chunk { return Chunk{s, u.Get("messageId").Str, blockText(u.Get("content"))} }
	switch kind := u.Get("sessionUpdate").Str; kind {
	case "agent_message_chunk":
		return chunk(Replying)
	case "agent_thought_chunk":
		return chunk(Thinking)
	case "user_message_chunk":
		return chunk(User)
	case "tool_call", "tool_call_update":
		return ToolNews{ID: u.Get("toolCallId").Str, First: kind == "tool_call", fields: u}
	case "plan":
		plan := Plan{Steps: []Step{}}
		for _, e := range u.Get("entries").Array() {
			plan.Steps = append(plan.Steps, Step{e.Get("content").Str, e.Get("status").Str})
		}
		return plan
	case "available_commands_update":
		var commands Commands
		for _, c := range u.Get("availableCommands").Array() {
			commands = append(commands, Command{Name: c.Get("name").Str, Description: c.Get("description").Str, Hint: c.Get("input.hint").Str})
		}
		return commands
	case "config_option_update":
		return Options(readSettings(u))
	case "current_mode_update":
		return CurrentMode(u.Get("currentModeId").Str)
	case "session_info_update":
		return Title(u.Get("title").Str)
	case "notice":
		return Notice{u.Get("severity").Str, headed(u.Get("title").Str, u.Get("description").Str)}
	case "usage_update":
		usage := Usage{Used: u.Get("used").Int(), Size: u.Get("size").Int()}
		if cost := u.Get("cost"); cost.IsObject() && cost.Get("amount").Num < 1e15 { // JSON has no infinity to send it as
			usage.Cost = &Cost{max(0, cost.Get("amount").Num), cost.Get("currency").Str}
		}
		return usage
	}
	return nil
}

// blockText returns the text of a content block, or names what it holds.
func blockText(block gjson.Result) string {
	switch kind := block.Get("type").Str; kind {
	case "text", "":
		return block.Get("text").Str
	case "resource_link":
		return cmp.Or(block.Get("uri").Str, block.Get("name").Str)
	case "resource":
		return cmp.Or(block.Get("resource.text").Str, block.Get("resource.uri").Str)
	default:
		return fmt.Sprintf("(%s)", kind)
	}
}

// A Question asks for permission to run a tool.
type Question struct {
	Conversation string
	Tool         ToolNews
	Options      []Option
}

// The kinds of [Option].
const (
	AllowOnce    = "allow_once"
	AllowAlways  = "allow_always"
	RejectOnce   = "reject_once"
	RejectAlways = "reject_always"
)

// An Option is an answer to a [Question].
type Option struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind string `json:"kind" ts:"'allow_once' | 'allow_always' | 'reject_once' | 'reject_always'"`
}

// Allows reports whether the tool may then run.
func (o Option) Allows() bool { return o.Kind == AllowOnce || o.Kind == AllowAlways }

func readQuestion(params gjson.Result) Question {
	call := params.Get("toolCall")
	q := Question{Conversation: params.Get("sessionId").Str, Tool: ToolNews{ID: call.Get("toolCallId").Str, fields: call}, Options: []Option{}}
	for _, o := range params.Get("options").Array() {
		q.Options = append(q.Options, Option{o.Get("optionId").Str, o.Get("name").Str, o.Get("kind").Str})
	}
	return q
}
