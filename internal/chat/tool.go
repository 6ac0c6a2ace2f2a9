package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tools"
)

// Every page gets the whole timeline, so these bound what a tool call adds to it.
const (
	maxTitleBytes   = 2 << 10
	maxTextBytes    = 16 << 10
	maxDisplayBytes = 2 << 10
	maxFileBytes    = 512 << 10
)

// announcementWait is how long a drawing waits for the agent's output to catch up with its call.
const announcementWait = 200 * time.Millisecond

// A tool is one call that the agent has announced.
type tool struct {
	acp.ToolCall
	seq int64
	// arrived is set once the call has reached Easel's server.
	arrived bool
	// begun is set once the hooks before it are in the queue, which then owns check.
	begun bool
	check extension.ToolCheck
	// asked is set if the agent asked for permission, and so could be refused.
	asked bool
}

// track takes in news of a call. The caller holds c.mu.
func (c *Chat) track(news acp.ToolNews) *tool {
	t := c.tools[news.ID]
	if t == nil || news.First && t.Done() {
		c.endText(false)
		t = &tool{}
		c.tools[news.ID] = t
	}
	wasDone := t.Done()
	t.Apply(news)
	if e := c.toolEntry(t); t.seq == 0 || t.Done() {
		t.seq = c.record(e)
	} else {
		c.session.Show(e)
	}
	switch {
	case c.served(t) != "":
		close(c.announced)
		c.announced = make(chan struct{})
	case t.Done() && !wasDone:
		c.afterTool(t)
	case t.Status == acp.InProgress:
		c.beforeTool(t)
	}
	return t
}

// served returns the name of the tool, if it is one that Easel serves. The server then sees to its hooks and permission.
func (c *Chat) served(t *tool) string {
	name := t.Served()
	if _, own := tools.Lookup(name); own || name == "" || c.extensionTool(name).Name != "" {
		return name
	}
	return ""
}

func (c *Chat) extensionTool(name string) extension.Tool {
	for _, t := range c.host.Extensions.Tools() {
		if t.Name == name {
			return t
		}
	}
	return extension.Tool{}
}

// Calling implements [tools.Gate]. The call and the agent's words come by different ways, and an inline
// surface must follow the words that led up to it.
func (c *Chat) Calling(ctx context.Context, name string) {
	if name == "render_ui" {
		patience, cancel := context.WithTimeout(ctx, announcementWait)
		defer cancel()
		for announced := c.claim(name); announced != nil; announced = c.claim(name) {
			select {
			case <-announced:
				continue
			case <-patience.Done():
			}
			break
		}
	}
	c.mu.Lock()
	c.endText(false)
	c.mu.Unlock()
	c.jobs.flush(ctx)
}

// claim marks an announced call of a tool as arrived. If there is none, it returns what to wait for.
func (c *Chat) claim(name string) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.tools {
		if !t.arrived && !t.Done() && t.Served() == name {
			t.arrived = true
			return nil
		}
	}
	return c.announced
}

func (c *Chat) toolEntry(t *tool) session.Entry {
	return session.Entry{Kind: kindTool, Seq: t.seq, Live: !t.Done(), Data: jsonx.Marshal(c.viewOf(t, false))}
}

// viewOf returns a call for the page. What the user is asked to agree to is shown whole.
func (c *Chat) viewOf(t *tool, whole bool) page.ToolCall {
	v := page.ToolCall{Title: cmp.Or(t.Title, t.Name, "Tool"), Kind: t.Kind, Status: t.Status, Easel: c.served(t), Input: indented(t.Input)}
	limit := maxTextBytes
	if v.Easel != "" {
		v.Title, v.Kind = v.Easel, "other"
		if def, _ := tools.Lookup(v.Easel); def.Display {
			v.Display, limit = true, maxDisplayBytes
		}
	}
	if !whole {
		v.Title, v.Input = clip(v.Title, maxTitleBytes), clip(v.Input, limit)
	}
	for _, part := range t.Content {
		part.Path = c.relative(part.Path)
		if size := len(part.Data) + length(part.OldText) + length(part.NewText); size > maxFileBytes && !whole {
			part = acp.Content{Type: "text", Text: fmt.Sprintf("This %s is too large to show (%d kB).", part.Type, size>>10)}
		} else if isHeavySVG(part) {
			part = acp.Content{Type: "text", Text: "This SVG image has too many elements to show."}
		}
		part.Text = clip(part.Text, limit)
		v.Content = append(v.Content, part)
	}
	if output := strings.TrimRight(t.Output, "\n"); len(v.Content) == 0 && output != "" {
		v.Content = []acp.Content{{Type: "text", Text: fenced(clip(output, limit))}}
	}
	for _, l := range t.Locations {
		v.Locations = append(v.Locations, acp.Location{Path: c.relative(l.Path), Line: l.Line})
	}
	return v
}

// isHeavySVG reports whether a part is an image that would hold up the page.
func isHeavySVG(part acp.Content) bool {
	if !strings.Contains(strings.ToLower(part.MIMEType), "svg") {
		return false
	}
	markup, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(part.Data, "=\r\n")) // the page shows damaged data as such
	return surface.CheckSVG("of a tool", markup) != nil
}

func (c *Chat) relative(path string) string {
	if inside, err := filepath.Rel(c.cfg.Dir, path); err == nil && filepath.IsAbs(path) && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}

func indented(input json.RawMessage) string {
	var out bytes.Buffer
	if string(input) == "{}" || json.Indent(&out, input, "", "  ") != nil {
		return ""
	}
	return out.String()
}

// clip cuts the middle out of a text that is longer than limit.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := text[:limit/2], text[len(text)-limit/2:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n… %d bytes left out …\n%s", head, len(text)-limit, tail), "")
}

// fenced makes plain text a block of markdown that nothing in it can end.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "\n" + text + "\n" + fence
}

func length(s *string) int {
	if s == nil {
		return 0
	}
	return len(*s)
}

func textOf(content []acp.Content) string {
	var texts []string
	for _, part := range content {
		if part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}
