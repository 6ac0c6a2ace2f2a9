package tour

import (
	"context"
	"fmt"
	"math"

	"github.com/tidwall/gjson"
)

const (
	dashboardID   = "ci-health"
	profileAction = "profile"
	// profiledAtFirst is how many packages the dashboard starts out with as profiled.
	profiledAtFirst = 12
)

func showDashboard(ctx context.Context, t *tour) error {
	runs, err := startRunLog()
	if err != nil {
		return fmt.Errorf("write the dashboard's file: %w", err)
	}
	t.runs.Swap(runs).close()
	t.profiled = profiledAtFirst
	return t.present(ctx, dashboardID, "CI health", dashboard(runs.path),
		"follows `ci-runs.csv` as a pretend CI adds to it. The agent only named the file, so rows cost no tokens. "+
			"Drag across a chart to filter the rest, or try **Profile**.")
}

func dashboard(source string) ui {
	profiled := profiledMetric(profiledAtFirst)
	profiled["type"], profiled["id"], profiled["label"] = "metric", "profiled", "Packages profiled"
	return stack(
		ui{"type": "filters", "fields": []string{"state", "package", "seconds"}},
		ui{"type": "columns", "children": []ui{
			{"type": "metric", "label": "Minutes of testing", "source": source, "y": "minutes", "aggregate": "sum"},
			{"type": "metric", "label": "Longest test", "source": source, "y": "seconds", "aggregate": "max", "unit": "s"},
			profiled,
		}},
		ui{"type": "columns", "widths": []int{3, 2}, "children": []ui{
			{
				"type": "chart", "kind": "area", "title": "Minutes per run", "height": 170, "filter": true,
				"source": source, "x": "finished", "y": "minutes", "aggregate": "sum",
			},
			{
				"type": "chart", "kind": "bar", "title": "Slowest on average", "height": 170, "filter": true, "limit": 5,
				"source": source, "x": "package", "y": "seconds", "aggregate": "avg", "sort": ui{"key": "seconds", "descending": true},
			},
		}},
		ui{
			"type": "table", "title": "Test packages", "source": source,
			"sort":        ui{"key": "finished", "descending": true},
			"row_actions": []ui{{"label": "Profile", "action": profileAction}},
			"columns": []ui{
				{"key": "package", "label": "Package"}, stateColumn(),
				{"key": "finished", "label": "Run"}, {"key": "seconds", "label": "Seconds"}, {"key": "change", "label": "Change"},
			},
		},
	)
}

func profiledMetric(count int) ui {
	return ui{"value": fmt.Sprintf("%d of %d", count, len(testTimes)), "progress": 100 * count / len(testTimes)}
}

// profile answers the dashboard's row action, by changing one metric and drawing a chart in the conversation.
func (t *tour) profile(ctx context.Context, row gjson.Result) error {
	t.profiled = min(max(t.profiled, profiledAtFirst)+1, len(testTimes))
	if err := t.change(ctx, dashboardID, ui{"id": "profiled", "set": profiledMetric(t.profiled)}); err != nil {
		return err
	}
	if err := t.say(ctx, "Your click sent the whole row. `update_ui` moved **Packages profiled**, and here is a made-up "+
		"profile."); err != nil {
		return err
	}
	var rows []ui
	for i, share := range []float64{0.68, 0.19, 0.09, 0.04} {
		step := []string{"Database set-up", "Running the tests", "Compiling", "Cleaning up"}[i]
		rows = append(rows, ui{"step": step, "seconds": math.Round(share * row.Get("seconds").Float())})
	}
	_, err := t.call(ctx, "render_ui", ui{"surface_id": "profile", "target": "inline", "component": ui{
		"type": "chart", "kind": "bar", "title": "Seconds in " + row.Get("package").Str, "height": 110, "x": "step", "y": "seconds", "rows": rows,
	}})
	return err
}
