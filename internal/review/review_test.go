package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

const (
	planFile = `{"type":"text","source":"plan.md"}`
	plan     = "# Plan\n\nFirst **copy the rows** to the new table.\n\nThen drop the old table on Friday.\n"
	worktree = `{"type":"diff","git":"worktree"}`
	retry    = "package retry\n\nfunc forever(try func()) {\n\tfor {\n\t\ttry()\n\t}\n}\n"
)

func startPlan(t *testing.T) *reviewer {
	r := start(t)
	r.write("plan.md", plan)
	r.draw(planFile)
	return r
}

func startDiff(t *testing.T) *reviewer {
	r := start(t)
	r.write("retry.go", "package retry\n\nvar attempts = readAttemptsFromSettings()\n")
	r.commit()
	r.write("retry.go", retry)
	r.draw(worktree)
	return r
}

func TestABatchIsOneMessageInReadingOrder(t *testing.T) {
	r := startDiff(t)
	r.comment("Bound this.", object{"path": "retry.go", "side": "new", "line": 5, "endLine": 4})
	r.comment("Why?", object{"path": "retry.go", "side": "old", "line": 3})
	r.ask("review_send", object{"verdict": "changes", "note": "Nearly."})
	want := `[canvas: review] {"verdict":"changes","note":"Nearly.","comments":[` +
		`{"id":"c2","path":"retry.go","side":"old","line":3,"quote":"var attempts = readAttemptsFromSettings()","text":"Why?"},` +
		`{"id":"c1","path":"retry.go","side":"new","line":4,"end_line":5,"quote":"\tfor {\n\t\ttry()","text":"Bound this."}]}` +
		"\n" + `{"surface_id":"s","revision":1}`
	if got := r.Call("wait_for_user", "{}").Text(); got != want {
		t.Errorf("the agent got\n%s\nwant\n%s", got, want)
	}
	r.expect(r.send("approve"), "@this", `{"verdict":"approve","comments":[]}`)
}

func TestTheQuoteIsTheSourcesOwn(t *testing.T) {
	r := startPlan(t)
	r.comment("All?", object{"line": 3, "selection": object{"before": "First copy ", "text": "the rows to the new", "after": " table."}})
	r.comment("Forged", object{"line": 5, "selection": object{"text": "rm -rf"}})
	batch := r.send("comment")
	r.expect(batch, "comments.0", `{"id":"c1","path":"plan.md","line":3,"quote":"the rows** to the new","text":"All?"}`)
	r.expect(batch, "comments.1.quote", "Then drop the old table on Friday.")
	if !strings.Contains(batch.Get("hint").Str, "not edits") {
		t.Errorf("the message does not say what the verdict asks for: %s", batch)
	}
}

func TestARepeatedRequestTakesEffectOnceEvenAfterARestart(t *testing.T) {
	r := startPlan(t)
	add := object{"id": "add", "text": "Once", "spots": []object{{"key": r.key(), "line": 1}}}
	r.ask("comment", add)
	r.restart()
	r.ask("comment", add)
	for range 2 {
		r.ask("review_send", object{"id": "send", "verdict": "changes"})
	}
	r.expect(r.received(), "comments.#.id", `["c1"]`)
	r.expect(easeltest.Open(t, r.link).Snapshot, "entries.#", "1")
}

func TestAThreadFollowsItsTextOrIsOutdated(t *testing.T) {
	r := startPlan(t)
	r.comment("Kept", object{"line": 3})
	r.comment("Changed", object{"line": 5})
	r.send("changes")
	r.write("plan.md", "# Plan\n\nBack up.\n\nFirst **copy the rows** to the new table.\n\nThen keep the old table for a week.\n")
	r.restart()
	r.draw(planFile)
	r.expect(r.standings(), "[c1.places.0.line,c1.outdated,c2.places,c2.outdated]", "[5,true]")
	r.expect(r.thread("c2"), "quote", "Then drop the old table on Friday.")
	r.expect(r.ask("review_standings", object{"since": 1}), "c2.places.0.[line,since]", "[5,1]")
	earlier := r.ask("review_earlier", object{"key": r.key(), "round": 1})
	r.expect(earlier, "changes.#.[oldLine,oldCount,newLine,newCount]", "[[3,0,3,2],[5,1,7,1]]")
}

func TestATextIsComparedWithTheOneThatItReplaced(t *testing.T) {
	r := start(t)
	stack := func(texts ...string) string {
		for i, text := range texts {
			texts[i] = `{"type":"text","content":` + quoted(text) + "}"
		}
		return `{"type":"stack","children":[` + strings.Join(texts, ",") + "]}"
	}
	key := func(i int) string { return r.root().Get(fmt.Sprintf("children.%d.key", i)).Str }
	r.draw(stack("Goals", "Copy the rows to the new table on Friday.", "Risks", "None."))
	r.send("changes")
	r.draw(stack("Summary", "Goals", "Copy the rows to the new table on Monday."))
	for i, want := range []string{"", "Goals\n", "Copy the rows to the new table on Friday.\n"} {
		r.expect(r.ask("review_earlier", object{"key": key(i), "round": 1}), "text", want)
	}
	r.expect(r.ask("review_changed", object{"since": 1}), "[keys,removed]", fmt.Sprintf("[[%q,%q],1]", key(0), key(2)))
}

func TestAThreadFollowsARenameButNotToATwin(t *testing.T) {
	r := startDiff(t)
	r.write("twin.go", retry+"// A twin.\n")
	r.draw(worktree)
	r.comment("Bound this.", object{"path": "retry.go", "side": "new", "line": 4, "endLine": 5})
	r.git("mv", "retry.go", "loop.go")
	r.write("loop.go", "// Loops.\n"+retry)
	r.draw(worktree)
	r.expect(r.standings(), "c1.places.0.[path,line,endLine]", `["loop.go",5,6]`)
	r.write("loop.go", strings.Replace(retry, "for {", "for range 3 {", 1))
	r.draw(worktree)
	r.expect(r.standings(), "c1.[outdated,renamed]", `[true,"loop.go"]`)
	r.ask("review_send", object{"verdict": "changes", "include": []string{"c1"}})
	r.expect(r.received(), "comments.0.[path,outdated]", `["loop.go",true]`)
	r.git("rm", "-qf", "loop.go")
	r.draw(worktree)
	r.expect(r.standings(), "c1.outdated", "true")
}

func TestAThreadFollowsAnInlineTextThatMoves(t *testing.T) {
	r := start(t)
	texts := func(contents ...string) string {
		for i, c := range contents {
			contents[i] = `{"type":"text","content":` + quoted(c) + "}"
		}
		return `{"type":"stack","children":[` + strings.Join(contents, ",") + "]}"
	}
	r.draw(texts("An opening.", plan))
	r.comment("When?", object{"key": r.root().Get("children.1.key").Str, "line": 5})
	r.draw(texts("A new summary.", "An opening.", "Draft\n\n"+plan))
	r.expect(r.standings(), "c1.places.0.[key,line]", fmt.Sprintf("[%s,7]", r.root().Get("children.2.key").Raw))
}

func TestAVerdictOnFilesThatHaveChangedIsStale(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *reviewer{"plan.md": startPlan, "retry.go": startDiff} {
		t.Run(name, func(t *testing.T) {
			r := open(t)
			r.write(name, "// New\n"+map[string]string{"plan.md": plan, "retry.go": retry}[name])
			r.comment("Made on what the page still shows", object{"path": name, "side": "new", "line": 3})
			batch := r.send("approve")
			r.expect(batch, "[stale,comments.0.line]", "[true,4]")
		})
	}
}

func TestAPrivateFileIsNeverQuoted(t *testing.T) {
	r := startDiff(t)
	r.write(".env", "TOKEN=hunter2\n")
	r.draw(worktree)
	r.comment("What is in here?", object{"path": ".env", "side": "new", "line": 1})
	batch := r.send("changes")
	r.expect(batch, "hidden", `[".env"]`)
	if strings.Contains(batch.Raw+r.Call("read_ui", `{"surface_id":"s"}`).Text()+r.thread("c1").Raw, "hunter2") {
		t.Error("the file's content was given away")
	}
}

func TestTheAgentRepliesAndOnlyTheUserResolves(t *testing.T) {
	r := startPlan(t)
	r.comment("When?", object{"line": 5})
	reply := func(replies string) easeltest.Result {
		result, err := r.Try(t.Context(), "update_ui", `{"surface_id":"s","replies":`+replies+"}")
		easeltest.Check(t, err)
		return result
	}
	r.expect(reply(`[{"comment":"c1","text":"Peeked"}]`).Get("@this"), "code", "comment_not_found")
	r.send("comment")
	r.expect(reply(`[{"comment":"c1","text":"Lost"},{"comment":"c9","text":"None"}]`).Get("@this"), "code", "comment_not_found")
	r.expect(reply(`[{"comment":"c1","text":"At noon.","resolved":true}]`).Get("@this"), "revision", "1")
	r.expect(r.thread("c1"), "[comments.#.text,addressed,resolved]", `[["When?","At noon."],true]`)

	r.ask("comment", object{"text": "Too early.", "replyTo": "c1"})
	r.expect(r.Call("read_ui", `{"surface_id":"s"}`).Get("@this"), "[threads.0.comments.#.by,unsent_comments]", `[["user","agent"],1]`)
	r.expect(r.send("comment"), "comments.0.[id,reply_to,line]", `["c2","c1",5]`)
	r.expect(r.thread("c1"), "addressed", "")
	r.expect(r.try("comment_delete", object{"comment": "c2"}), "error.code", "message_changed")
	r.ask("comment_resolve", object{"comment": "c1", "resolved": true})
	r.expect(r.Call("read_ui", `{"surface_id":"s"}`).Get("@this"), "threads", "[]")
}

func TestTheAgentCanReadASuggestionAgain(t *testing.T) {
	r := startPlan(t)
	r.comment("When?", object{"line": 5})
	r.send("changes")
	r.ask("comment", object{"suggestion": "At noon.", "replyTo": "c1"})
	r.send("changes")
	r.expect(r.Call("read_ui", `{"surface_id":"s"}`).Get("@this"), "threads.0.comments.1.suggestion", "At noon.")
}

func TestDraftsOutlastTheirSurfaceAndJoinNoLaterBatchUnasked(t *testing.T) {
	r := startPlan(t)
	r.comment("Before the close", object{"line": 3})
	r.Call("close_ui", `{"surface_id":"s"}`)
	r.restart()
	r.expect(r.thread("c1"), "comments.0.text", "Before the close")
	r.draw(planFile)
	r.comment("Before the redraw", object{"line": 3})
	r.draw(`{"type":"text","content":"Something else."}`)
	r.expect(r.standings(), "[c1.apart,c2.apart]", `[["c1"],["c2"]]`)
	r.expect(r.send("approve"), "comments", "[]")
	r.ask("review_send", object{"verdict": "comment", "include": []string{"c2"}})
	r.expect(r.received(), "comments.#.[id,outdated]", `[["c2",true]]`)

	r.Call("close_ui", `{"surface_id":"s"}`)
	r.expect(r.try("review_send", object{"verdict": "approve"}), "error.code", "control_changed")
	r.expect(r.send("comment"), "comments.#.id", `["c1"]`)
}

func TestAVerdictOnAnEarlierDrawIsHeldAndItsCommentsComeBack(t *testing.T) {
	r := startPlan(t)
	r.comment("When?", object{"line": 5})
	r.ask("review_send", object{"verdict": "approve", "note": "Fine."})
	r.write("plan.md", plan+"\nAnd the backups.\n")
	r.draw(planFile)
	held := r.page.Snapshot.Get("entries.0")
	r.expect(held, "[state,summary]", `["held","Approved, with 1 comment"]`)
	r.expect(r.Call("read_ui", `{"surface_id":"s"}`).Get("@this"), "[threads,unsent_comments]", "[[],1]")
	early, err := r.Try(t.Context(), "update_ui", `{"surface_id":"s","replies":[{"comment":"c1","text":"Peeked"}]}`)
	easeltest.Check(t, err)
	r.expect(early.Get("@this"), "code", "comment_not_found")
	r.ask("withdraw", object{"seq": held.Get("seq").Int()})
	r.restart()
	r.expect(easeltest.Open(t, r.link).Await("type", "review"), "review.[note,rounds]", `["Fine."]`)
	r.expect(r.send("changes"), "comments.#.id", `["c1"]`)
}

func TestANoteOnAClosedSurfaceComesBackWhenWithdrawn(t *testing.T) {
	r := startPlan(t)
	r.ask("review_note", object{"note": "Wait."})
	r.Call("close_ui", `{"surface_id":"s"}`)
	r.ask("review_send", object{"verdict": "comment", "note": "Wait."})
	sent := easeltest.Open(t, r.link).Snapshot.Get(`entries.#(summary=="Sent a note")`)
	r.ask("withdraw", object{"seq": sent.Get("seq").Int()})
	r.expect(easeltest.Open(t, r.link).Await("type", "review"), "review.note", "Wait.")
}

func TestCommentsOnWhatIsNoDocument(t *testing.T) {
	r := start(t)
	board := func(before, chartValue string) string {
		return `{"type":"stack","children":[` + before + `
			{"type":"log","content":"start\n\u001b[31mFAIL\u001b[0m TestRetry\nend"},
			{"type":"table","id":"runs","row_actions":[{"label":"Rerun","action":"rerun"}],"rows":[{"name":"a"},{"name":"b"}]},
			{"type":"chart","title":"Time","x":"n","y":"v","rows":[{"n":"a","v":` + chartValue + `}]},
			{"type":"list","items":["Copy the rows to the new table","Drop the old table"]}]}`
	}
	r.draw(board("", "1"))
	key := func(i int) string { return r.root().Get(fmt.Sprintf("children.%d.key", i)).Str }
	r.comment("List", object{"key": key(3), "selection": object{"before": "Drop ", "text": "the old table"}})
	r.comment("Pin", object{"key": key(2), "pin": object{"x": 0, "y": 1.5}})
	r.comment("Row", object{"key": key(1), "row": r.ask("rows", object{"key": key(1), "count": 2}).Get("ids.1").Str})
	r.comment("Log", object{"key": key(0), "log": object{"from": 6, "to": 6}})
	batch := r.send("comment")
	r.expect(batch, "comments.0", `{"id":"c4","component":"log","line":2,"quote":"FAIL TestRetry","text":"Log"}`)
	r.expect(batch, "comments.1", `{"id":"c3","component":"runs","row":2,"quote":"{\"name\":\"b\"}","text":"Row"}`)
	r.expect(batch, "comments.2", `{"id":"c2","component":"chart: Time","x":0,"y":1,"text":"Pin"}`)
	r.expect(batch, "comments.3", `{"id":"c1","component":"list","quote":"the old table","text":"List"}`)

	r.draw(board(`{"type":"divider"},`, "2"))
	r.expect(r.standings(), "{c1.places.#,c2.outdated,c3.places.0.order.0,c4.places.0.line}", `{"_":1,"outdated":true,"0":3,"line":2}`)
}

func TestASelectionAcrossRowsIsQuotedAsItWasShown(t *testing.T) {
	r := start(t)
	r.draw(`{"type":"table","title":"Runs","rows":[{"name":"api"},{"name":"worker"}]}`)
	r.comment("Both", object{"selection": object{"before": "Runs name ", "text": "api worker"}})
	r.comment("Second", object{"row": "2"})
	r.expect(r.send("comment"), "comments.#.quote", `["api worker","{\"name\":\"worker\"}"]`)
}

func TestAPinNeverPassesToTheMockupBesideIt(t *testing.T) {
	r := start(t)
	draw := func(htmls ...string) {
		var children []string
		for _, html := range htmls {
			children = append(children, `{"type":"html","html":`+quoted(html)+"}")
		}
		r.draw(`{"type":"stack","children":[` + strings.Join(children, ",") + "]}")
	}
	const second = "<h1>Second</h1><button>Buy</button>"
	draw("<h1>First</h1><button>Buy</button>", second)
	r.comment("Larger", object{"key": r.root().Get("children.0.key").Str, "pin": object{"element": "button", "trace": "buy"}})

	draw(second, "<h1>First</h1><button class=large>Buy</button>")
	r.expect(r.standings(), "c1.places.0.key", r.root().Get("children.1.key").Str)
	r.expect(r.try("review_standings", object{"lost": []string{"c1"}}), "result.c1.outdated", "true")
	draw(second)
	r.expect(r.standings(), "c1.outdated", "true")
}

func TestTheAgentIsToldOfAPinThatThePageHasLost(t *testing.T) {
	r := start(t)
	read := func() gjson.Result { return r.Call("read_ui", `{"surface_id":"s"}`).Get("threads.0") }
	r.draw(`{"type":"html","html":"<button>Buy</button>"}`)
	r.comment("Larger", object{"pin": object{"element": "button", "trace": "buy"}})
	r.send("changes")
	r.draw(`{"type":"html","html":"<p>Sold out</p>"}`)
	r.ask("review_standings", object{"lost": []string{"c1"}})
	r.expect(read(), "[id,outdated]", `["c1",true]`)
	r.draw(`{"type":"html","html":"<button class=large>Buy</button>"}`)
	r.expect(read(), "[id,outdated]", `["c1"]`)
}

func TestALongThreadDoesNotCrowdOutTheOthers(t *testing.T) {
	r := startPlan(t)
	r.comment("How?", object{"line": 3})
	r.comment("When?", object{"line": 5})
	r.send("comment")
	replies := strings.Repeat(`,{"comment":"c1","text":"`+strings.Repeat("Like so. ", 50)+`"}`, 40)
	for range 4 {
		r.Call("update_ui", `{"surface_id":"s","replies":[`+replies[1:]+"]}")
	}
	r.expect(r.Call("read_ui", `{"surface_id":"s"}`).Get("@this"), "[threads.#.id,threads_omitted]", `[["c2"],1]`)
}

func TestTheLastTwentyRoundsAreKept(t *testing.T) {
	r := startPlan(t)
	for i := range 22 {
		r.write("plan.md", fmt.Sprintf("Version %d\n", i+1))
		r.shown = nil
		r.send("changes")
	}
	r.restart()
	r.expect(easeltest.Open(t, r.link).Await("type", "review"), "review.rounds.[#,0.number]", "[20,3]")
	r.expect(r.ask("review_earlier", object{"key": r.key(), "round": 3}), "text", "Version 3\n")
	r.expect(r.try("review_earlier", object{"key": r.key(), "round": 2}), "error.code", "version_gone")
}

func TestBadCommentsAreRefused(t *testing.T) {
	r := startPlan(t)
	for code, fields := range map[string][]object{
		"invalid_argument":  {{"text": " "}, {"text": "See", "images": []string{"/etc/hostname"}}},
		"limit_exceeded":    {{"text": strings.Repeat("x", 65<<10)}},
		"comment_not_found": {{"text": "Yes", "replyTo": "c7"}},
		"surface_not_found": {{"text": "Hello", "surface": "other"}},
	} {
		for _, f := range fields {
			r.expect(r.try("comment", f), "error.code", code)
		}
	}
	r.expect(r.try("review_send", object{"verdict": "comment"}), "error.code", "invalid_argument")
}
