// Package tools is what an agent may call, with no protocol in it.
//
// A result is one block of compact JSON, and a failure is a result too, so that the model can read it and try
// again. The front that writes a result reports what became of it, since it may carry the user's messages.
package tools

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/frames"
	"github.com/easel/easel/internal/review"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/tables"
	"github.com/easel/easel/internal/turn"
)

// MaxCallBytes is the size of the largest call.
const MaxCallBytes = 16 << 20

// A Page is where the user sees the session.
type Page interface {
	// Link serves the page, if it is not served yet, and returns the link that the agent may see.
	Link() (string, error)
	// Show brings the page before the user, if this is the first thing to show and no tab is open.
	Show()
	// LocalLink is Link for a browser on this machine.
	LocalLink() (string, error)
	// Directions says how the user gets to the page, if no tab has it and none could be opened. It waits to learn that until
	// ctx ends.
	Directions(ctx context.Context) (d Directions, needed bool)
}

// A Service runs the tools on one session.
type Service struct {
	Session   *session.Session
	Host      *exthost.Host
	Turn      *turn.Dispatcher
	Files     files.Folders
	Tables    *tables.Service
	Documents document.Readers
	Frames    *frames.Service
	Reviews   *review.Service
	Page      Page
	// Chrome names the browser that takes screenshots. By default one is looked for.
	Chrome string
	// Gate is nil unless Easel runs the agent.
	Gate Gate

	// directed is set once the agent has been given directions to pass on.
	directed atomic.Bool
}

// A Definition describes one of Easel's own tools.
type Definition struct {
	Name, Title, Description string
	// Schema describes the arguments. It has no $ref or oneOf, which some models' APIs refuse.
	Schema string
	// Display is set if the tool needs no permission prompt: it draws, reads, waits or drives a canvas.
	Display bool
	// RunsCode is set if the tool has an extension's code run, which may do anything.
	RunsCode bool
	// ReadOnly is set if the tool changes nothing outside Easel's page.
	ReadOnly bool
	// Prominent asks an agent not to hide the tool behind its tool search.
	Prominent bool

	run func(context.Context, *call) (result, error)
}

// Definitions returns Easel's own tools, with the advice that suits a mode.
func Definitions(mode turn.Mode) []Definition {
	return slices.Concat(
		[]Definition{renderTool(mode), waitTool(mode), updateTool(), readTool(), captureTool(), closeTool(), describeTool()},
		canvasTools(), extensionTools(), sharingTools())
}

var byName = sync.OnceValue(func() map[string]Definition {
	all := map[string]Definition{}
	for _, t := range Definitions(turn.Waiting) {
		all[t.Name] = t
	}
	return all
})

// Names returns the names of Easel's own tools.
func Names() (names []string) {
	for _, t := range Definitions(turn.Waiting) {
		names = append(names, t.Name)
	}
	return names
}

// Lookup returns one of Easel's own tools.
func Lookup(name string) (Definition, bool) {
	t, ok := byName()[name]
	return t, ok
}
