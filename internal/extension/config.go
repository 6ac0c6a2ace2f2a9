package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/easel/easel/internal/canvas"
)

// Config configures a [Manager]. The first six fields are required, and paths are absolute.
type Config struct {
	Dir         string // where extensions run; project extensions are sought at its git root
	Home        string // Easel's state folder
	CopilotHome string
	SessionID   string
	Canvases    *canvas.Registry
	Host        Host

	Node    string   // by default "node" from PATH
	SDKPath string   // the folder of an @github/copilot-sdk package to use in place of our modules
	LogDir  string   // by default a folder for the session under Home
	Environ []string // by default this process's
	PassEnv []string // variables that are not withheld, although they look like secrets

	TrustProject  bool     // run project extensions without asking, and without recording that
	ReservedTools []string // names that no extension's tool may have
	Skip          []string // names of extension folders to ignore, in every scope
	SessionOnly   bool     // ignore the project's and the user's extensions, which the agent runs itself
	Only          string   // one folder to run alone, trusted and never idle, in place of discovery
	TrustEdits    bool     // with Only: the trust that the folder has follows its edits
	AllowedDirs   []string // reported to extensions that ask which folders the session may use

	Preload string    // a module that each process imports ahead of its entry file, to observe it
	Stray   io.Writer // gets a copy of any standard output that is no message

	JoinTimeout  time.Duration // by default 30 seconds
	HookTimeout  time.Duration // by default 30 seconds
	ToolTimeout  time.Duration // for tools and commands; by default 10 minutes
	HangTimeout  time.Duration // for a sign of life from a running process; by default 10 seconds
	StopGrace    time.Duration // between asking a process to end and killing it; by default 5 seconds
	RestartDelay time.Duration // after a first crash, and four times more after each next; by default 100 ms
}

func (c Config) withDefaults() Config {
	if c.Environ == nil {
		c.Environ = os.Environ()
	}
	c.LogDir = cmp.Or(c.LogDir, filepath.Join(c.Home, "extensions", "logs", c.SessionID))
	c.JoinTimeout = cmp.Or(c.JoinTimeout, 30*time.Second)
	c.HookTimeout = cmp.Or(c.HookTimeout, 30*time.Second)
	c.ToolTimeout = cmp.Or(c.ToolTimeout, 10*time.Minute)
	c.HangTimeout = cmp.Or(c.HangTimeout, 10*time.Second)
	c.StopGrace = cmp.Or(c.StopGrace, 5*time.Second)
	c.RestartDelay = cmp.Or(c.RestartDelay, 100*time.Millisecond)
	return c
}

// A Host is the session that extensions join. Its methods are called from many goroutines, also from
// within the [Manager] method that caused them, and never after [Manager.Close] returns. They may call
// [Manager.List], [Manager.Tools], [Manager.Commands] and [Manager.Emit], but must neither change the
// Manager nor wait for an extension. An error is passed on to the extension that asked.
type Host interface {
	// Log shows a line in the timeline.
	Log(LogEntry) error
	// Report tells the user and the agent of a crash or a hang.
	Report(Trouble)
	// Send queues a message for the agent and returns its id.
	Send(Message) (id string, err error)
	// Attach keeps attachments, a JSON array, for the user's next message.
	Attach(extensionID string, attachments json.RawMessage) error
	// Abort stops the agent's turn.
	Abort() error
	// History returns the conversation so far.
	History() []Event
	// AgentState says what is known of the agent.
	AgentState() AgentState
	// Ask waits for the user to answer a dialog, or for ctx to end, and returns the result for the extension.
	Ask(context.Context, Dialog) (result any, err error)
	// Query has a model answer a question outside the conversation. It passes on the answer's pieces as they come.
	Query(ctx context.Context, question string, chunk func(string)) (answer string, err error)
	// Changed reports that some of the Manager's answers are new. Calls do not overlap.
	Changed(Change)
}

// A Change says which answers of a [Manager] are new.
type Change struct {
	List, Tools, Commands, SystemMessage bool
}

// A LogEntry is a line from session.log.
type LogEntry struct {
	ExtensionID   string
	ExtensionName string
	Level         string // "info", "warning" or "error"
	Message       string
	Ephemeral     bool // shown, but not stored
}

// A Message is a prompt from session.send.
type Message struct {
	ExtensionID   string       `json:"-"`
	ExtensionName string       `json:"-"`
	Prompt        string       `json:"prompt"`
	DisplayPrompt string       `json:"displayPrompt,omitempty"` // what to show the user instead
	Mode          string       `json:"mode,omitempty"`          // "enqueue" or "immediate"
	Attachments   []Attachment `json:"attachments,omitempty"`
}

// An Attachment is a file, a directory, a selection or a blob that goes with a [Message].
type Attachment struct {
	Type        string `json:"type"`
	DisplayName string `json:"displayName,omitempty"`
	Path        string `json:"path,omitempty"`     // of a file or directory; absolute
	FilePath    string `json:"filePath,omitempty"` // of a selection
	Text        string `json:"text,omitempty"`     // of a selection
	Data        string `json:"data,omitempty"`     // of a blob, in base64
	MIMEType    string `json:"mimeType,omitempty"`
}
