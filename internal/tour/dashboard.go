package tour

import (
	"context"
	"fmt"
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
		"reads `ci-runs.csv`, to which a pretend CI is adding runs. The agent only named the file, so the rows cost it no tokens. Click **Profile** on one.")
}

func dashboard(source string) ui {
	profiled := profiledMetric(profiledAtFirst)
	profiled["type"], profiled["id"], profiled["label"] = "metric", "profiled", "Packages profiled"
	return stack(
		ui{"type": "columns", "children": []ui{
			{"type": "metric", "label": "Median run", "value": "11m 04s", "delta": "+78%", "color": "error"},
			{"type": "metric", "label": "Pass rate", "value": "94.2%", "delta": "+1.1", "color": "success"},
			profiled,
		}},
		ui{
			"type": "chart", "kind": "area", "title": "Minutes per run", "height": 190,
			"source": source, "x": "finished", "y": "minutes", "aggregate": "sum",
		},
		ui{
			"type": "table", "title": "Test packages", "source": source,
			"row_actions": []ui{{"label": "Profile", "action": profileAction}},
			"columns": []ui{
				{"key": "package", "label": "Package"},
				{"key": "state", "label": "State", "format": "badge", "colors": ui{"slow": "error", "flaky": "warning", "steady": "success"}},
				{"key": "finished", "label": "Run"}, {"key": "seconds", "label": "Seconds"}, {"key": "change", "label": "Change"},
			},
		},
	)
}

func profiledMetric(count int) ui {
	return ui{"value": fmt.Sprintf("%d of %d", count, len(testTimes)), "progress": 100 * count / len(testTimes)}
}

// profile answers the dashboard's row action, by changing one metric and nothing else.
func (t *tour) profile(ctx context.Context) error {
	t.profiled = min(max(t.profiled, profiledAtFirst)+1, len(testTimes))
	_, err := t.call(ctx, "update_ui", ui{"surface_id": dashboardID, "updates": []ui{{"id": "profiled", "set": profiledMetric(t.profiled)}}})
	return err
}
