package mcpserver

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
)
