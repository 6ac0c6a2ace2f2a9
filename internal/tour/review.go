package tour

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"
)

// reviewAction is that of the message which carries a review.
const reviewAction = "review"

const (
	reviewDiff = `--- a/payments/ledger/ledger_test.go
+++ b/payments/ledger/ledger_test.go
@@ -12,8 +12,11 @@
+// template is migrated once, and copied for each test.
+var template = sync.OnceValue(testdb.Migrated)
+
 func newLedger(t *testing.T) *Ledger {
 	t.Helper()
-	db := testdb.Empty(t)
-	if err := migrate.All(db); err != nil {
+	db, err := template().Copy(t)
+	if err != nil {
 		t.Fatal(err)
 	}
 	return New(db, "EUR")
 }
`
	reviewDiagram = `flowchart LR
  migrations[212 migrations] -->|once| template[(Template)]
  template -->|copy| TestPost
  template -->|copy| TestRefund
  template -->|copy| TestBalance`
	reviewTest = `func TestCopiesAreApart(t *testing.T) {
	first, second := newLedger(t), newLedger(t)
	first.Post("rent", 900)
	if got := second.Balance(); got != 0 {
		t.Errorf("the other ledger holds %d", got)
	}
}`
)

// revisedDiff is the change in its second round.
var revisedDiff = strings.NewReplacer(
	"@@ -12,8 +12,11 @@", "@@ -12,8 +12,12 @@",
	" 	return New(", "+	t.Cleanup(db.Drop)\n 	return New(",
).Replace(reviewDiff)

func showReview(ctx context.Context, t *tour) error {
	if err := t.drawReview(ctx, reviewDiff); err != nil {
		return err
	}
	return t.say(ctx, "**Review** explains a made-up change with a diagram, a diff and code. Comment on a line, on some words that "+
		"you select, or on the diagram. Then press **Request changes** for a second round, or **Approve**.")
}

func (t *tour) drawReview(ctx context.Context, diff string) error {
	_, err := t.call(ctx, "render_ui", ui{"surface_id": "review", "title": "Review", "review": true, "component": stack(
		text("heading", "Migrate the test database once"),
		ui{"type": "diagram", "title": "How each test gets its database", "mermaid": reviewDiagram},
		ui{"type": "tabs", "children": []ui{
			{"type": "tab", "label": "Change", "children": []ui{{"type": "diff", "id": "change", "diff": diff}}},
			{"type": "tab", "label": "New test", "children": []ui{code("go", reviewTest)}},
		}},
	)})
	return err
}

// answerReview replies to each comment of a review, on whichever surface, and revises its own change if it is asked to.
func (t *tour) answerReview(ctx context.Context, m message) error {
	_, envelope, _ := strings.Cut(m.text, "\n")
	id, batch := gjson.Get(envelope, "surface_id").Str, gjson.Parse(m.answer)
	if err := t.quote(ctx, "An agent would have received exactly this, in one message:", m); err != nil {
		return err
	}
	var replies []ui
	for _, comment := range batch.Get("comments").Array() {
		replies = append(replies, ui{"comment": comment.Get("id").Str, "text": "An agent would answer here. A script can only say thank you."})
	}
	if len(replies) > 0 {
		if _, err := t.call(ctx, "update_ui", ui{"surface_id": id, "replies": replies}); err != nil {
			return err
		}
	}
	if id != "review" || batch.Get("verdict").Str != "changes" {
		return nil
	}
	if err := t.drawReview(ctx, revisedDiff); err != nil {
		return err
	}
	return t.say(ctx, "The script knows one revision: each copy is now dropped after its test. Your comments have followed their "+
		"lines, and **Since my last review** shows what is new.")
}
