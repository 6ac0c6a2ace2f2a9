package tour

import "context"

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

func showReview(ctx context.Context, t *tour) error {
	review := stack(
		text("heading", "Migrate the test database once"),
		ui{"type": "diagram", "title": "How each test gets its database", "mermaid": reviewDiagram},
		ui{"type": "tabs", "children": []ui{
			{"type": "tab", "label": "Change", "children": []ui{{"type": "diff", "diff": reviewDiff}}},
			{"type": "tab", "label": "New test", "children": []ui{code("go", reviewTest)}},
		}},
		ui{"type": "stack", "direction": "horizontal", "children": []ui{
			{"type": "button", "label": "Approve", "action": "approve"},
			{"type": "button", "label": "Ask for changes", "action": "revise", "variant": "secondary"},
		}},
	)
	return t.present(ctx, "review", "Review", review, "explains a made-up change with a diagram, a diff and code. Click the diagram to zoom.")
}
