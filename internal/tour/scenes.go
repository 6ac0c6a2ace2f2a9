package tour

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"
)

// stepTime is how long each step of the pretend job takes.
const stepTime = 450 * time.Millisecond

// ui is a component, or a tool's arguments.
type ui = map[string]any

//go:embed heatmap.html
var heatmap string

// A scene is one stop of the tour, with a button that plays it.
type scene struct {
	action, label string
	play          func(context.Context, *tour) error
}

// scenes returns the stops in the order in which they are offered.
func (t *tour) scenes() []scene {
	scenes := []scene{
		{"dashboard", "A live dashboard", showDashboard},
		{"table", "A big table", showTable},
		{"form", "A form", showForm},
		{"code_review", "A code review", showReview},
		{"html", "Custom HTML", showHTML},
		{"progress", "A running job", showJob},
	}
	if t.hasNode() {
		scenes = append(scenes, scene{"extension", "An extension", showExtension})
	}
	return scenes
}

func (t *tour) begin(ctx context.Context) error {
	err := t.draw(ctx, "welcome", "Welcome", stack(
		text("heading", "A canvas for your coding agent"),
		text("body", "Your agent talks in the chat and draws here. Pick a stop in the chat to see how."),
		ui{"type": "columns", "children": []ui{
			card("The agent draws", text("body", "One call to `render_ui` shows a chart, a table, a form or a page of its own HTML.")),
			card("You click", text("body", "Buttons and forms go back as messages. So does whatever you type in the box.")),
			card("Nothing is lost", text("body", "Reload the page, or let the agent redraw: your drafts and your place are kept.")),
		}},
		card("Use it with your agent", code("sh",
			"easel               # chat here, with the agent that you have\neasel setup claude  # or keep the agent in its terminal")),
	))
	if err != nil {
		return err
	}
	if err := t.say(ctx, "This is a **scripted tour**, with no model behind it. It calls the same tools that your agent "+
		"would, and reads your clicks the same way."); err != nil {
		return err
	}
	return t.offer(ctx, "What would you like to see?")
}

// offer asks which stop is next, and makes the first unseen one the obvious choice. Drawn again, the
// question moves down to where the user is.
func (t *tour) offer(ctx context.Context, question string) error {
	var buttons []ui
	variant := "primary"
	for _, s := range t.scenes() {
		button := ui{"type": "button", "label": s.label, "action": s.action, "variant": "secondary"}
		if !t.visited[s.action] {
			button["variant"], variant = variant, "secondary"
		}
		buttons = append(buttons, button)
	}
	menu := stack(text("subheading", question), ui{"type": "stack", "direction": "horizontal", "children": buttons})
	_, err := t.call(ctx, "render_ui", ui{"surface_id": "next", "target": "inline", "component": menu})
	return err
}

func (t *tour) answer(ctx context.Context, m message) error {
	for _, s := range t.scenes() {
		if s.action == m.action {
			t.visited[s.action] = true
			return s.play(ctx, t)
		}
	}
	comment := "An agent would have received exactly this:"
	switch m.action {
	case "publish":
		comment = "Nothing was published, but an agent would now have this:"
	case profileAction:
		return t.profile(ctx, gjson.Get(m.answer, "rows.0"))
	case reviewAction:
		return t.answerReview(ctx, m)
	}
	return t.quote(ctx, comment, m)
}

// quote shows a message as an agent gets it.
func (t *tour) quote(ctx context.Context, comment string, m message) error {
	// Indented, it is a block of code whatever it holds.
	return t.say(ctx, comment+"\n\n    "+strings.ReplaceAll(m.text, "\n", "\n    "))
}

// present draws a surface, and then comments on it.
func (t *tour) present(ctx context.Context, id, title string, component ui, comment string) error {
	if err := t.draw(ctx, id, title, component); err != nil {
		return err
	}
	return t.say(ctx, "**"+title+"** "+comment)
}

func showTable(ctx context.Context, t *tour) error {
	return t.present(ctx, "packages", "All packages", packages(),
		"has 20,000 made-up rows. Sort and filter them, or tick a few and click **Run again**.")
}

func showHTML(ctx context.Context, t *tour) error {
	return t.present(ctx, "builds", "Busy hours", card("Builds by hour", ui{"type": "html", "html": heatmap}),
		"is plain HTML in a sandbox, for what no component shows. Click a square.")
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
	return ui{
		"type": "table", "title": "All packages", "rows": rows,
		"selectable": true, "row_actions": []ui{{"label": "Run again", "action": "run_again"}},
		"columns": []ui{
			{"key": "package", "label": "Package"}, stateColumn(),
			{"key": "tests", "label": "Tests"}, {"key": "seconds", "label": "Seconds"},
		},
	}
}

func stateColumn() ui {
	return ui{"key": "state", "label": "State", "format": "badge", "colors": ui{"slow": "error", "flaky": "warning", "steady": "success"}}
}

func showJob(ctx context.Context, t *tour) error {
	steps := []string{"Build the image", "Run the tests", "Migrate the database", "Move traffic over"}
	outcomes := []string{"Built `checkout:1.4.0`", "1,284 tests passed", "Applied 2 migrations", "All traffic is on **1.4.0**"}
	if err := t.draw(ctx, "deploy", "Deploy", card("A pretend deploy",
		ui{"type": "badge", "id": "state", "label": "Running", "color": "info"},
		ui{"type": "progress", "id": "bar", "value": 0},
		ui{"type": "list", "id": "log", "items": []string{}},
	)); err != nil {
		return err
	}
	for done := range len(steps) + 1 {
		plan := make([]acp.PlanEntry, len(steps))
		for i, step := range steps {
			plan[i] = acp.PlanEntry{Content: step, Priority: acp.PlanEntryPriorityMedium, Status: acp.PlanEntryStatusPending}
			if i < done {
				plan[i].Status = acp.PlanEntryStatusCompleted
			} else if i == done {
				plan[i].Status = acp.PlanEntryStatusInProgress
			}
		}
		updates := []ui{{"id": "bar", "set": ui{"value": 100, "label": "Done"}}, {"id": "state", "set": ui{"label": "Live", "color": "success"}}}
		if done < len(steps) {
			updates = []ui{{"id": "bar", "set": ui{"value": 100 * done / len(steps), "label": steps[done]}}}
		}
		if done > 0 {
			updates = append(updates, ui{"id": "log", "append": outcomes[done-1 : done]})
		}
		if err := cmp.Or(t.update(ctx, acp.UpdatePlan(plan...)), t.change(ctx, "deploy", updates...), pause(ctx, stepTime)); err != nil {
			return err
		}
	}
	return t.say(ctx, "**Deploy** was drawn once. At each step, `update_ui` sent only what changed.")
}

func stack(children ...ui) ui { return ui{"type": "stack", "children": children} }

func card(title string, children ...ui) ui {
	return ui{"type": "card", "title": title, "children": children}
}

func code(language, content string) ui {
	return ui{"type": "text", "variant": "code", "language": language, "content": content}
}

func text(variant, content string) ui {
	return ui{"type": "text", "variant": variant, "content": content}
}
