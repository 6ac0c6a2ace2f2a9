package turn

import "github.com/easel/easel/internal/extension"

// ShortBudget is below the length at which Claude Code cuts an MCP server's instructions off.
const ShortBudget = 3950

// instructions returns what Easel tells the model, in the sections that an extension can customize.
func instructions(mode Mode) []extension.Section {
	return []extension.Section{
		{
			ID: "identity", Content: `Easel is a canvas in the user's browser, beside this conversation. Draw on it with ` +
				`render_ui when seeing or clicking beats reading or typing: a table of results, a form that collects several ` +
				`inputs, the status of a long job, a chart or mock-up. Keep short answers in the conversation, and do not repeat there what you drew.`,
		},
		{
			ID: "guidelines", Content: `When you would ask the user to pick from known options, or to confirm something, offer ` +
				`the choices as inline buttons: call render_ui with target "inline" and one button for each option` + mode.Asking() + ".",
		},
		{ID: "runtime_instructions", Content: `What the user does on the page comes back as a message:
[canvas: choose_tone] "Formal"
{"surface_id":"clarify_tone","button_label":"Formal","context":{"tone":"formal"}}
A form's answers stand in place of the label, and typed text comes as it is. These are the user's own replies. One marked "redelivered":true may be a repeat: do not act on it twice.

` + mode.receiving() + ` "pending" in any result counts messages that you have not read, and "held" those that wait for the user to confirm them, as after you changed their question.`},
		{
			ID: "tool_instructions", Content: `To change a surface, use update_ui for a small part, or draw it again under the ` +
				`same surface_id; the user's drafts, sorting and scroll position are kept. Close the surfaces that you are done with.` + mode.finding(),
		},
	}
}
