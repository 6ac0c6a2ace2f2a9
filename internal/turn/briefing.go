package turn

import (
	"cmp"
	"context"
	"strings"

	"github.com/easel/easel/internal/canvas"
)

const (
	// catalogBudget is the most bytes of catalog that an agent is sent unasked.
	catalogBudget = 8000
	// catalogFloor is the room kept for the catalog's start and its pointer to the rest.
	catalogFloor = 600
)

// A briefing is what the agent has been told of Easel's instructions, as extensions have changed them, and
// of the canvas catalog.
type briefing struct {
	system, catalog string
	// version is the [exthost.Host.OfferVersion] that these were last compared with.
	version int64
}

// Instructions returns the instructions and the catalog in at most budget bytes. What does not fit goes
// with the next delivery.
func (d *Dispatcher) Instructions(ctx context.Context, budget int) string {
	system, catalog := d.Host.Extensions.SystemMessage(ctx, instructions(d.cfg.Mode)), d.Host.Canvases.Catalog()
	room := budget
	if len(catalog) > 0 {
		room -= catalogFloor
	}
	if len(system) > room {
		system = system[:max(0, strings.LastIndex(system[:room], "\n"))]
	}
	listed, _ := canvas.Instructions(catalog, min(budget-len(system)-2, catalogBudget))

	d.mu.Lock()
	defer d.mu.Unlock()
	d.told = briefing{system, listed, -1}
	return strings.TrimSpace(system + "\n\n" + listed)
}

// news returns what has changed since the agent was last told, in labelled blocks.
func (d *Dispatcher) news(ctx context.Context) (blocks []string) {
	d.mu.Lock()
	b, version := &d.told, d.Host.OfferVersion()
	known := b.version == version
	d.mu.Unlock()
	if known {
		return nil
	}
	system := d.Host.Extensions.SystemMessage(ctx, instructions(d.cfg.Mode))
	listed, _ := canvas.Instructions(d.Host.Canvases.Catalog(), catalogBudget)
	if ctx.Err() != nil {
		return nil // extensions may not have had their say
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if more, ok := strings.CutPrefix(system, b.system); !ok {
		blocks = append(blocks, "<easel_instructions note=\"These replace Easel's earlier instructions\">\n"+system+"\n</easel_instructions>")
	} else if more = strings.TrimSpace(more); more != "" {
		blocks = append(blocks, addedInstructions(more))
	}
	if listed != b.catalog {
		blocks = append(blocks, cmp.Or(listed, "<canvases>\nNo extension offers a canvas any more.\n</canvases>"))
	}
	*b = briefing{system, listed, version}
	return blocks
}

func addedInstructions(text string) string {
	return "<easel_instructions note=\"These add to Easel's instructions\">\n" + text + "\n</easel_instructions>"
}

// plainBriefing is what an agent is taken to know before it has been told anything.
func plainBriefing(mode Mode) briefing {
	var parts []string
	for _, section := range instructions(mode) {
		parts = append(parts, section.Content)
	}
	return briefing{system: strings.Join(parts, "\n\n"), version: -1}
}
