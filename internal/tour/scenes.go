package tour

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// ui is a component, or a tool's arguments.
type ui = map[string]any

//go:embed chart.html
var chartHTML string

var stops = []struct{ action, label string }{
	{"table", "A big table"}, {"form", "A form"}, {"html", "Custom HTML"}, {"progress", "A running job"},
}

func (t *tour) begin(ctx context.Context) error {
	err := t.draw(ctx, "welcome", "Welcome", stack(
		text("heading", "A canvas for your coding agent"),
		text("body", "This is a **scripted tour**, with no model behind it. It calls the same tools that your agent would, and reads your clicks the same way."),
		ui{"type": "columns", "children": []ui{
			card("The agent draws", text("body", "One call to `render_ui` shows a table, a form or a page of its own HTML.")),
			card("You click", text("body", "Buttons and forms go back as messages. So does whatever you type in the box.")),
			card("Nothing is lost", text("body", "Reload the page, or let the agent redraw: your drafts and your place are kept.")),
		}},
		card("Add it to your agent", text("code", "claude mcp add easel -- easel mcp\ncodex mcp add easel -- easel mcp")),
	))
	if err != nil {
		return err
	}
	return t.offer(ctx, "What would you like to see?")
}

// offer asks which stop is next, and makes the first unseen one the obvious choice.
func (t *tour) offer(ctx context.Context, question string, before ...ui) error {
	var buttons []ui
	variant := "primary"
	for _, stop := range stops {
		button := ui{"type": "button", "label": stop.label, "action": stop.action, "variant": "secondary"}
		if !t.visited[stop.action] {
			button["variant"], variant = variant, "secondary"
		}
		buttons = append(buttons, button)
	}
	return t.say(ctx, append(before, text("subheading", question), ui{"type": "stack", "direction": "horizontal", "children": buttons})...)
}

func (t *tour) answer(ctx context.Context, m message) error {
	t.visited[m.action] = true
	var remark string
	var err error
	switch m.action {
	case "table":
		remark, err = "**Test packages** has 20,000 made-up rows. Sort them, filter them, copy them.", t.draw(ctx, "packages", "Test packages", packages())
	case "form":
		remark, err = "Fill in some of **Release**, and reload the page: your draft stays.", t.draw(ctx, "release", "Release", releaseForm())
	case "html":
		remark, err = "**Build times** is plain HTML in a sandbox. Click a bar.", t.draw(ctx, "builds", "Build times", card("Minutes per build", ui{"type": "html", "html": chartHTML}))
	case "progress":
		remark, err = "**Deploy** was one surface, drawn again at each step.", t.deploy(ctx)
	case "publish":
		var answers struct{ Version string }
		_ = json.Unmarshal(m.payload, &answers) // typed text can look like a form's message; the version is then empty
		return t.offer(ctx, "What next?", text("body", "Nothing was published, but an agent would now have this:"), text("code", m.text),
			ui{"type": "badge", "label": strings.TrimSpace("Ready to publish " + answers.Version), "color": "success"})
	default:
		return t.offer(ctx, "What next?", text("body", "An agent would have received exactly this:"), text("code", m.text))
	}
	if err != nil {
		return err
	}
	return t.offer(ctx, "What next?", text("body", remark))
}

func packages() ui {
	areas := []string{"payments", "orders", "cart", "auth", "search", "billing", "email", "catalog"}
	parts := []string{"ledger", "export", "pricing", "tokens", "index", "client", "queue", "store", "audit"}
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]ui, 20_000)
	for i := range rows {
		seconds, state := 1+random.ExpFloat64()*14, "steady"
		if seconds > 45 {
			state = "slow"
		} else if random.IntN(25) == 0 {
			state = "flaky"
		}
		rows[i] = ui{
			"package": fmt.Sprintf("%s/%s%d", areas[i%len(areas)], parts[i%len(parts)], i/72+1),
			"state":   state, "tests": 3 + random.IntN(200), "seconds": json.Number(fmt.Sprintf("%.1f", seconds)),
		}
	}
	return ui{"type": "table", "title": "Test packages", "rows": rows, "columns": []ui{
		{"key": "package", "label": "Package"}, {"key": "state", "label": "State"},
		{"key": "tests", "label": "Tests"}, {"key": "seconds", "label": "Seconds"},
	}}
}

func releaseForm() ui {
	return card("Plan a release", ui{"type": "form", "action": "publish", "submit_label": "Publish", "fields": []ui{
		{"name": "version", "label": "Version", "type": "text", "required": true, "placeholder": "1.4.0"},
		{"name": "channel", "label": "Channel", "type": "radio", "options": []string{"Stable", "Beta"}, "default": "Beta"},
		{"name": "rollout", "label": "Rollout", "type": "number", "min": 1, "max": 100, "default": 10, "help": "Percent of users"},
		{"name": "date", "label": "Date", "type": "date"},
		{"name": "notes", "label": "Notes", "type": "textarea"},
		{"name": "announce", "label": "Announce it", "type": "checkbox"},
	}})
}

func (t *tour) deploy(ctx context.Context) error {
	steps := []string{"Built the image", "Ran the tests", "Migrated the database", "Moved traffic over"}
	pace := time.NewTicker(600 * time.Millisecond)
	defer pace.Stop()
	for done := 1; ; done++ {
		badge := ui{"type": "badge", "label": "Running", "color": "info"}
		if done == len(steps) {
			badge = ui{"type": "badge", "label": "Live", "color": "success"}
		}
		err := t.draw(ctx, "deploy", "Deploy", card("A pretend deploy", badge,
			ui{"type": "progress", "value": 100 * done / len(steps), "label": fmt.Sprintf("Step %d of %d", done, len(steps))},
			ui{"type": "list", "ordered": true, "items": steps[:done]}))
		if err != nil || done == len(steps) {
			return err
		}
		select {
		case <-pace.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func stack(children ...ui) ui { return ui{"type": "stack", "children": children} }

func card(title string, children ...ui) ui {
	return ui{"type": "card", "title": title, "children": children}
}

func text(variant, content string) ui {
	return ui{"type": "text", "variant": variant, "content": content}
}
