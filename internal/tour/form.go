package tour

import (
	"context"
	_ "embed"
	"strings"
)

//go:embed checkout.html
var checkout string

func showForm(ctx context.Context, t *tour) error {
	return t.present(ctx, "release", "Release", releaseForm(),
		"asks what a terminal could not: pick a design by its looks, drag a list into order, and fix a query. "+
			"It keeps your draft, so try reloading the page.")
}

func releaseForm() ui {
	return card("Plan a release", ui{"type": "form", "action": "publish", "submit_label": "Publish", "fields": []ui{
		{
			"name": "design", "label": "Which checkout should we ship?", "step_title": "Design",
			"type": "radio", "required": true, "other": true, "options": []ui{
				design("single", "One page", "Everything at once, and the fewest clicks"),
				design("guided", "Guided", "One thing at a time, which suits phones"),
				design("express", "Express", "A wallet first, and a card if need be"),
			},
		},
		{
			"name": "markets", "label": "Who gets it first?", "step_title": "Rollout",
			"type": "rank", "options": []string{"Europe", "North America", "Asia-Pacific"},
		},
		{"name": "percent", "label": "Percent of users on the first day", "type": "slider", "step": 5, "default": 10},
		{"name": "scheduled", "label": "Start at a set time", "type": "checkbox"},
		{"name": "start", "label": "Start", "type": "datetime", "required": true, "when": ui{"scheduled": true}},
		{
			"name": "query", "label": "Is this how you count conversion?", "step_title": "Measure", "type": "code", "language": "sql",
			"default": "select design, avg(paid) as rate\nfrom checkouts\nwhere started_at > now() - interval '7 days'\ngroup by design;",
		},
		{"name": "sketches", "label": "Anything to show me?", "type": "file"},
	}})
}

// design returns an option whose preview is one of the mock-ups in checkout.html.
func design(value, label, description string) ui {
	html := strings.Replace(checkout, "<body>", `<body class="`+value+`">`, 1)
	return ui{"value": value, "label": label, "description": description, "preview": ui{"type": "html", "html": html, "height": 210}}
}
