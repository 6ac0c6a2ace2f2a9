package check

import (
	"fmt"
	"slices"
	"strings"
)

// A Status is how one check went.
type Status string

// The statuses.
const (
	Pass Status = "pass"
	Skip Status = "skip" // there was nothing to check
	Warn Status = "warn" // likely a mistake, but some extensions mean it
	Fail Status = "fail"
)

// A Finding is the outcome of one check. Every warning and failure has a Fix.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Canvas  string `json:"canvas,omitempty"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// A Report is what [Run] found.
type Report struct {
	Name     string    `json:"name"`
	Dir      string    `json:"dir"`
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
	// Log is the end of the extension's log, unless the report is OK.
	Log string `json:"log,omitempty"`
}

// Count returns how many findings have a status.
func (r *Report) Count(status Status) (n int) {
	for _, f := range r.Findings {
		if f.Status == status {
			n++
		}
	}
	return n
}

// String returns the report as text for a terminal.
func (r *Report) String() string {
	var b strings.Builder
	// row keeps the later lines of a text in its column.
	row := func(status, check, text string) {
		fmt.Fprintf(&b, "  %-4s  %-9s  %s\n", status, check, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", 19)))
	}
	heading := ""
	for _, f := range r.Findings {
		next := "Extension " + r.Name
		if f.Canvas != "" {
			next = "Canvas " + f.Canvas
		}
		if next != heading {
			heading = next
			fmt.Fprintln(&b, heading)
		}
		status := string(f.Status)
		if f.Fix != "" {
			status = strings.ToUpper(status)
		}
		row(status, f.Check, f.Message)
		if f.Fix != "" {
			row("", "", "Fix: "+f.Fix)
		}
	}
	if r.Log != "" {
		fmt.Fprintf(&b, "\nIts log ends:\n  %s\n", strings.ReplaceAll(r.Log, "\n", "\n  "))
	}
	fmt.Fprintf(&b, "\n%d passed, %d warned, %d failed\n", r.Count(Pass), r.Count(Warn), r.Count(Fail))
	return b.String()
}

// A step records the findings of one check.
type step struct {
	report        *Report
	check, canvas string
}

func (s step) add(status Status, message, fix string) {
	if f := (Finding{s.check, status, s.canvas, message, fix}); !slices.Contains(s.report.Findings, f) {
		s.report.Findings = append(s.report.Findings, f)
	}
}

func (s step) fail(message, fix string) { s.add(Fail, message, fix) }
func (s step) warn(message, fix string) { s.add(Warn, message, fix) }
func (s step) skip(message string)      { s.add(Skip, message, "") }

// pass ends a step, and counts only if it has found nothing wrong.
func (s step) pass(message string) {
	if !slices.ContainsFunc(s.report.Findings, func(f Finding) bool { return f.Check == s.check && f.Canvas == s.canvas && f.Fix != "" }) {
		s.add(Pass, message, "")
	}
}

// plural returns a count with its noun.
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
