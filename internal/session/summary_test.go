package session

import "testing"

func TestAQuestionIsSummarizedInItsOwnWords(t *testing.T) {
	const form = `{"type":"form","action":"a","fields":[{"name":"n","label":"Release name"},{"name":"day"}]}`
	const buttons = `{"type":"button","label":"Yes","action":"y"},{"type":"button","label":"No","action":"n"}`
	const markdown = `{"type":"text","content":"## Ready\n\nPublish **the [draft](https://a.example)** of\n` +
		"`a\\\\*b`" + `, List<T> &amp; snake_case\\_x?"}`
	for arguments, want := range map[string]string{
		`"component":` + form:                                                        "Release name · day",
		`"title":"Ship?","component":` + form:                                        "Ship?",
		`"component":{"type":"stack","children":[` + buttons + `]}`:                  "Yes · No",
		`"component":{"type":"stack","children":[` + markdown + "," + buttons + `]}`: `Ready Publish the draft of a\*b, List<T> & snake_case_x?`,
	} {
		run(t, func(r *rig) {
			r.draw("q", `"target":"inline",`+arguments)
			sum := r.Summary()
			r.equal([]string{sum.Title, sum.Questions[0].Asking()}, []string{want, want})
		})
	}
}
