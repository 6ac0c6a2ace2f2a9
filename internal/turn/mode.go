package turn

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
	// Holding is for an agent that cannot be woken, but whose bridge holds its turn open for an answer.
	Holding
)

// Asking says what to do after drawing a question.
func (m Mode) Asking() string {
	if m == Waiting {
		return " with wait: true"
	}
	return ", then end your turn: the answer comes as the user's next message"
}

// receiving says how messages reach the agent.
func (m Mode) receiving() string {
	switch m {
	case Waiting:
		return `You get these messages only by waiting, with wait: true or wait_for_user. So wait whenever you have drawn ` +
			`something that asks for an answer, and again if none has come yet.`
	case Holding:
		return `After drawing inline buttons or a form, end your turn: the answer comes as the user's next message. For a ` +
			`click on anything else, call wait_for_user.`
	default:
		return `Each comes as a user message of its own, even while you are idle. So after drawing a question, end your ` +
			`turn. Use wait: true or wait_for_user only if you must have the answer within this turn.`
	}
}

// finding says how the user gets to the page.
func (m Mode) finding() string {
	if m == Chat {
		return ` The user reads this conversation on the same page, as markdown. Easel's tools are those of the MCP server "easelchat".`
	}
	return ` The browser opens by itself; if the user cannot find the page, give them the "page" link from a result.`
}

// Wakes reports whether a message starts a turn, so that the agent need not wait for it.
func (m Mode) Wakes() bool { return m == Bridged || m == Chat }

// Mode returns how messages reach the agent now.
func (d *Dispatcher) Mode() Mode {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.mode
}

// SetBridge says whether the agent's bridge is working. The agent is told of a change, since its instructions
// were written before that could be known.
func (d *Dispatcher) SetBridge(working bool) {
	mode, news := d.cfg.Mode, "Easel's bridge to this agent is working again. "
	if !working {
		mode = Waiting
		news = "Easel's bridge to this agent is not working (the user can run `easel doctor`), " +
			"so do not end your turn to get an answer. "
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if mode != d.mode {
		d.mode, d.notes = mode, append(d.notes, note{text: addedInstructions(news + mode.receiving())})
	}
}
