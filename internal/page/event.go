package page

import (
	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/session"
)

// The topics of the fronts and commands.
const (
	// ChatChanged comes only from a chat.
	ChatChanged session.Topic[ChatState] = "chat"
	// DevChanged comes only under `easel ext dev`.
	DevChanged session.Topic[DevState] = "dev"
	// Replaced says that another session takes this one's place, and has its link. With none, the same address now leads there.
	Replaced session.Topic[string] = "replaced"
)

// A ChatStatus says what a chat is doing.
type ChatStatus string

// The statuses of a chat.
const (
	Choosing ChatStatus = "choosing"
	Starting ChatStatus = "starting"
	Idle     ChatStatus = "idle"
	Working  ChatStatus = "working"
	// Stopping lasts from a stop until the agent has ended its turn.
	Stopping ChatStatus = "stopping"
	Failed   ChatStatus = "failed"
)

// ChatState is a chat as the page shows it.
type ChatState struct {
	Status ChatStatus `json:"status"`
	// Agents has every agent that Easel knows, found or not, and Agent the id of the chosen one.
	Agents []acp.Choice `json:"agents"`
	Agent  string       `json:"agent,omitempty"`
	// Failure says why the agent is not running.
	Failure *acp.Failure `json:"failure,omitempty"`
	// Since is when the running turn began, in milliseconds since the epoch.
	Since        int64             `json:"since,omitempty"`
	Conversation *acp.Conversation `json:"conversation,omitempty"`
	// NoCanvas says what to do if the agent has had a turn without ever connecting to Easel's tools.
	NoCanvas string `json:"noCanvas,omitempty"`
	// Kept is set if the agent has this conversation and can take it up again after a restart.
	Kept     bool          `json:"kept,omitempty"`
	Settings []acp.Setting `json:"settings"`
	Commands []acp.Command `json:"commands"`
	Usage    *acp.Usage    `json:"usage,omitempty"`
}

// A ToolCall is the data of a timeline entry of the kind "tool". Long texts in it are cut in the middle.
type ToolCall struct {
	Title string `json:"title"`
	// Kind is ACP's, such as "read", "edit" or "execute".
	Kind   string `json:"kind"`
	Status string `json:"status" ts:"'pending' | 'in_progress' | 'completed' | 'failed'"`
	// Easel names the tool, if it is one of Easel's or an extension's.
	Easel string `json:"easel,omitempty"`
	// Display is set if it only draws, reads or waits on this page.
	Display bool `json:"display,omitempty"`
	// Input is the arguments as indented JSON.
	Input   string        `json:"input,omitempty"`
	Content []acp.Content `json:"content,omitempty"`
	// Locations, like the paths in diffs, are relative to the project if they lie in it.
	Locations []acp.Location `json:"locations,omitempty"`
}

// KindPermission is the kind of an entry that has a [Permission].
const KindPermission = "permission"

// A Permission is the data of an entry of its kind. The agent waits for as long as that is live.
type Permission struct {
	Tool    ToolCall     `json:"tool"`
	Options []acp.Option `json:"options"`
	// Plan is the id of the surface on which the plan that it asks about is reviewed.
	Plan string `json:"plan,omitempty"`
	// Chosen is the id of an option.
	Chosen string `json:"chosen,omitempty"`
	// By is the id of the extension that chose, if the user did not, and Reason is what it said.
	By     string `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// A Boundary is the data of an entry of the kind "conversation". What follows it belongs to another
// conversation than what came before.
type Boundary struct {
	Agent   string `json:"agent"`
	Resumed bool   `json:"resumed,omitempty"`
	Title   string `json:"title,omitempty"`
}

// DevState is what `easel ext dev` shows beside the canvas.
type DevState struct {
	Tools []extension.Tool `json:"tools"`
	// Prompts are oldest first.
	Prompts []DevPrompt `json:"prompts"`
}

// A DevPrompt is text that an agent would have been given, after every hook.
type DevPrompt struct {
	At   int64  `json:"at"`
	Text string `json:"text"`
}
