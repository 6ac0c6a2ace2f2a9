package mcpserver

import "strings"

// A Mode is how the user's messages reach the agent, which decides what the agent is told to do.
type Mode int

// The modes.
const (
	// Waiting is for an agent that gets messages only by waiting for them.
	Waiting Mode = iota
	// Bridged is for an agent in a terminal whose bridge wakes it with each message.
	Bridged
	// Chat is for an agent that Easel launched and prompts. It sees no link to the page, and gets its
	// instructions with its prompts.
	Chat
	// Held is for an agent that cannot be woken, but whose bridge holds its turn open for an answer.
	Held
)

// A Bridge is the way by which messages reach an agent in the [Bridged] or [Held] mode.
type Bridge interface {
	// Called notes a tool call, from the conversation that the call names, if any. It reports whether the
	// bridge is working.
	Called(conversation string) (working bool)
}

// asking says what to do after drawing a question.
func (m Mode) asking() string {
	if m == Waiting {
		return " with wait: true"
	}
	return ", then end your turn: the answer comes as the user's next message"
}

// receiving says how messages reach the agent.
func (m Mode) receiving() string {
	switch m {
	case Waiting:
		return `You get these messages only by waiting, with wait: true or wait_for_user. So wait whenever you have drawn something that asks for an answer, and again if none has come yet.`
	case Held:
		return `After drawing inline buttons or a form, end your turn: the answer comes as the user's next message. For a click on anything else, call wait_for_user.`
	default:
		return `Each comes as a user message of its own, even while you are idle. So after drawing a question, end your turn. Use wait: true or wait_for_user only if you must have the answer within this turn.`
	}
}

// finding says how the user gets to the page.
func (m Mode) finding() string {
	if m == Chat {
		return ` The user reads this conversation on the same page, as markdown. Easel's tools are those of the MCP server "easelchat".`
	}
	return ` The browser opens by itself; if the user cannot find the page, give them the "page" link from a result.`
}

// waiting is the advice in wait_for_user's description.
func (m Mode) waiting() string {
	if m == Waiting || m == Held {
		return "If none come in time, call it again for as long as you need the answer."
	}
	return "Prefer to end your turn, since a message then starts the next."
}

// word puts a mode's advice into the description of a tool, which is written for [Waiting].
func (m Mode) word(description string) string {
	if m == Waiting {
		return description
	}
	return strings.NewReplacer("buttons"+Waiting.asking(), "buttons"+m.asking(), `"wait":true,`, "", Waiting.waiting(), m.waiting()).Replace(description)
}

// correction tells the agent when its bridge has stopped or started working, since the instructions
// were written before that could be known.
func (s *Server) correction(mode Mode) []string {
	broken := mode != s.cfg.Mode
	if s.bridgeBroken.Swap(broken) == broken {
		return nil
	}
	news := "Easel's bridge to this agent is working again. "
	if broken {
		news = "Easel's bridge to this agent is not working (the user can run `easel doctor`), so do not end your turn to get an answer. "
	}
	return []string{"<easel_instructions note=\"These add to Easel's instructions\">\n" + news + mode.receiving() + "\n</easel_instructions>"}
}
