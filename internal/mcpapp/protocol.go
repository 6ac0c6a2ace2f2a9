package mcpapp

import "encoding/json"

// The methods of a link. The two ends may be different releases, so these keep their meaning.
const (
	// MethodHello gives the session a [Server], before all else.
	MethodHello = "hello"
	// MethodOpen takes a [Content] with a tool and its arguments, and returns the id of a new view.
	MethodOpen = "open"
	// MethodFinish takes an [Ending], and returns an [Addition].
	MethodFinish = "finish"
	// MethodWritten gives the session the [Receipt] for an addition.
	MethodWritten = "written"

	// MethodTool has the wrapper take a name, and return the server's tool or null.
	MethodTool = "tool"
	// MethodRequest has the wrapper put a [Request] to the server, and return its answer.
	MethodRequest = "request"
)

// A Server is the one that a wrapper stands before.
type Server struct {
	// Name is what it calls itself, and Key stands for how it is started.
	Name string `json:"name"`
	Key  string `json:"key"`
}

// A Request is one of MCP.
type Request struct {
	Method string          `json:"method"`
	Params json.RawMessage `json:"params,omitempty"`
}

// An Ending says that one of the agent's calls has ended.
type Ending struct {
	// View is the one that it opened, if any, which then gets the Result or is told why it was Cancelled.
	View      string          `json:"view,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Cancelled string          `json:"cancelled,omitempty"`
	// Read is set if the model is sure to read text that is added to the result.
	Read bool `json:"read,omitempty"`
}

// An Addition is what the session has for a result.
type Addition struct {
	// Texts are the user's messages and the apps' context. If there are any, the wrapper owes a [Receipt] with the Ticket.
	Texts  []string `json:"texts,omitempty"`
	Ticket int      `json:"ticket,omitempty"`
	// Report is about the call's view, and goes last.
	Report *Report `json:"report,omitempty"`
}

// A Report tells the model where an app is, or why it is not.
type Report struct {
	App     string `json:"app"`
	Page    string `json:"page,omitempty"`
	Forward string `json:"forward,omitempty"`
	Note    string `json:"note,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// A Receipt says whether the agent was given an [Addition].
type Receipt struct {
	Ticket  int  `json:"ticket"`
	Written bool `json:"written"`
}
