package wrap

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/mcpapp"
)

// listTime is how long the server may take to list its tools, while a call waits for that.
const listTime = 5 * time.Second

// A catalog has the server's tools, as far as they have been listed since they last changed.
type catalog struct {
	mu       sync.Mutex
	byName   map[string]mcpapp.Tool
	complete bool
	changes  int
}

func (c *catalog) version() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.changes
}

func (c *catalog) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byName, c.complete = nil, false
	c.changes++
}

// note takes one page of a list that was asked for in a version. With all, it has had the pages before that.
func (c *catalog) note(page gjson.Result, all bool, version int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if version != c.changes || !page.Get("tools").IsArray() {
		return
	}
	if c.byName == nil {
		c.byName = map[string]mcpapp.Tool{}
	}
	for _, listed := range page.Get("tools").Array() {
		tool := mcpapp.Tool{Result: listed}
		c.byName[tool.Name()] = tool
	}
	c.complete = c.complete || all && page.Get("nextCursor").Str == ""
}

func (c *catalog) find(name string) (tool mcpapp.Tool, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	tool, known = c.byName[name]
	return tool, known || c.complete
}

func (c *catalog) hasApps() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(c.byName)), func(t mcpapp.Tool) bool { return t.Resource() != "" })
}

// tool returns the server's tool of a name, which does not exist if there is none. It asks the server if the agent has not.
func (w *wrapper) tool(ctx context.Context, name string) mcpapp.Tool {
	tool, known := w.tools.find(name)
	if known {
		return tool
	}
	ctx, cancel := context.WithTimeout(ctx, listTime)
	defer cancel()
	for version, cursor := w.tools.version(), ""; ; {
		page, err := w.own.call(ctx, "tools/list", jsonx.Marshal(jsonx.Object{}.Unless("cursor", cursor)))
		w.tools.note(page, true, version)
		// The page itself is searched, since the catalog keeps nothing of a list that has changed meanwhile.
		for _, listed := range page.Get("tools").Array() {
			if listed.Get("name").Str == name {
				tool = mcpapp.Tool{Result: listed}
			}
		}
		if cursor = page.Get("nextCursor").Str; err != nil || cursor == "" {
			return tool
		}
	}
}
