package acp

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
)

// ToolNews is what is new about a tool call.
type ToolNews struct {
	ID string
	// First is set if it announces the call.
	First  bool
	fields gjson.Result
}

// The statuses of a [ToolCall].
const (
	Pending    = "pending"
	InProgress = "in_progress"
	Completed  = "completed"
	Failed     = "failed"
)

// maxTerminalBytes is how much of the end of a command's streamed output is kept.
const maxTerminalBytes = 1 << 20

// A ToolCall is all that the agent has said about one use of a tool.
type ToolCall struct {
	ID, Name, Title, Kind, Status string
	// Input is nil if the agent does not tell.
	Input     json.RawMessage
	Content   []Content
	Locations []Location
	// Output is the result as plain text, for agents that send none as Content.
	Output string

	// named and titled are the tool of Easel's that the agent's own fields, and its first title, speak of.
	named, titled string
}

// Content is part of what a tool call shows.
type Content struct {
	// Type says which fields it has: markdown in Text, a file's Path and texts, or base64 in Data.
	Type     string  `json:"type" ts:"'text' | 'diff' | 'image'"`
	Text     string  `json:"text,omitempty"`
	Path     string  `json:"path,omitempty"`
	OldText  *string `json:"oldText,omitempty"`
	NewText  *string `json:"newText,omitempty"`
	MIMEType string  `json:"mimeType,omitempty"`
	Data     string  `json:"data,omitempty"`
}

// A Location is a place in a file that a tool works on.
type Location struct {
	Path string `json:"path"`
	Line int64  `json:"line,omitempty"`
}

// Done reports whether the call has ended.
func (c *ToolCall) Done() bool { return c.Status == Completed || c.Status == Failed }

// Apply takes in news of the call.
func (c *ToolCall) Apply(news ToolNews) {
	get := news.fields.Get
	c.ID = news.ID
	c.Name = cmp.Or(get("name").Str, c.Name)
	c.Title = cmp.Or(get("title").Str, c.Title)
	c.Kind = cmp.Or(get("kind").Str, c.Kind, "other")
	c.Status = cmp.Or(get("status").Str, c.Status, Pending)
	if input := get("rawInput"); input.Type != gjson.Null {
		c.Input = jsonx.Compact(input.Raw)
	}
	if content := get("content"); content.IsArray() {
		c.Content = readContent(content)
	}
	if locations := get("locations"); locations.IsArray() {
		c.Locations = nil
		for _, l := range locations.Array() {
			c.Locations = append(c.Locations, Location{l.Get("path").Str, l.Get("line").Int()})
		}
	}
	if more := cmp.Or(get("_meta.terminal_output_delta.data").Str, get("_meta.terminal_output.data").Str); more != "" {
		c.Output += more
		c.Output = c.Output[max(0, len(c.Output)-maxTerminalBytes):]
	}
	c.Output = cmp.Or(outputText(get("rawOutput")), c.Output)
	c.identify(news)
}

func readContent(list gjson.Result) (content []Content) {
	for _, item := range list.Array() {
		switch block := item.Get("content"); {
		case item.Get("type").Str == "diff":
			diff := Content{Type: "diff", Path: item.Get("path").Str, NewText: new(item.Get("newText").Str)}
			if old := item.Get("oldText"); old.Type == gjson.String {
				diff.OldText = &old.Str
			}
			content = append(content, diff)
		case block.Get("type").Str == "image":
			content = append(content, Content{Type: "image", MIMEType: block.Get("mimeType").Str, Data: block.Get("data").Str})
		case blockText(block) != "":
			content = append(content, Content{Type: "text", Text: blockText(block)})
		}
	}
	return content
}

// outputText finds the text in a result, whose shape is each agent's own.
func outputText(output gjson.Result) string {
	for _, path := range []string{
		"@this", "formatted_output", "output", "content", "result.content.0.text", "0.text", "error.message", "error", "message",
	} {
		if text := output.Get(path).Str; text != "" {
			return text
		}
	}
	return ""
}

// Served returns the name of the tool on Easel's server that this call is for, or "" if it may be any other.
func (c *ToolCall) Served() string { return cmp.Or(c.named, c.titled) }

var (
	qualified = lazy.Regexp(`^(?:mcp__` + ServerName + `__|` + ServerName + `[-_])([\w-]+)$`)
	geminiID  = lazy.Regexp(`^mcp_` + ServerName + `_([\w-]+?)__`)
)

// identify decides what [ToolCall.Served] says. That spares a call the agent's permission prompt, so it
// rests only on what the model cannot write: the model chooses a call's arguments, and through them often
// its title.
func (c *ToolCall) identify(news ToolNews) {
	get := news.fields.Get
	switch gemini := get("_meta.gemini-cli.mcp"); {
	case gemini.Exists():
		c.named = servedBy(gemini.Get("server_name").Str, gemini.Get("tool_name").Str)
	case get("_meta.is_mcp_tool_call").Bool() && get("rawInput.server").Exists(): // Codex, whose rawInput wraps the arguments
		c.named = servedBy(get("rawInput.server").Str, get("rawInput.tool").Str)
	case c.named == "" && c.Name != "":
		c.named = captured(qualified(), c.Name)
	case news.First && c.Kind == "other" && c.Input == nil:
		c.named = captured(geminiID(), c.ID)
	case news.First && c.Input != nil:
		c.titled = captured(qualified(), c.Title)
	}
	// Copilot CLI and OpenCode give only a title. It is the tool's name unless it was made from the arguments.
	if c.titled != "" && (c.Name != "" || c.Kind == "execute" || strings.Contains(string(c.Input), ServerName)) {
		c.titled = ""
	}
}

func servedBy(server, tool string) string {
	if server != ServerName {
		return ""
	}
	return tool
}

func captured(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
