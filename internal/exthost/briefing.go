package exthost

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
)

const (
	// catalogBudget is the most bytes of catalog that an agent is sent unasked.
	catalogBudget = 8000
	// catalogFloor is the room kept for the catalog's start and its pointer to the rest.
	catalogFloor = 600
)

// A Briefing keeps one agent informed of Easel's instructions, as extensions have changed them, and of
// the canvas catalog. It is safe for concurrent use.
type Briefing struct {
	base []extension.Section

	mu sync.Mutex
	// What the agent has been told, and the host and its count of changes when that was last compared.
	system, catalog string
	host            *Host
	version         int64
}

// NewBriefing returns a briefing for an agent that is taken to know the base instructions.
func NewBriefing(base []extension.Section) *Briefing { return &Briefing{base: base} }

// Opening returns the instructions and the catalog in at most budget bytes. What does not fit is the
// first [Briefing.News].
func (b *Briefing) Opening(ctx context.Context, h *Host, budget int) string {
	system, catalog := h.Extensions.SystemMessage(ctx, b.base), h.Canvases.Catalog()
	room := budget
	if len(catalog) > 0 {
		room -= catalogFloor
	}
	if len(system) > room {
		system = system[:max(0, strings.LastIndex(system[:room], "\n"))]
	}
	listed, _ := canvas.Instructions(catalog, min(budget-len(system)-2, catalogBudget))

	b.mu.Lock()
	defer b.mu.Unlock()
	b.system, b.catalog, b.host = system, listed, nil
	return strings.TrimSpace(system + "\n\n" + listed)
}

// News returns what has changed since the agent was last told, in labelled blocks.
func (b *Briefing) News(ctx context.Context, h *Host) (blocks []string) {
	b.mu.Lock()
	version := h.briefings.Load()
	known := b.host == h && b.version == version
	b.host, b.version = h, version
	b.mu.Unlock()
	if known {
		return nil
	}
	system := h.Extensions.SystemMessage(ctx, b.base)
	listed, _ := canvas.Instructions(h.Canvases.Catalog(), catalogBudget)

	b.mu.Lock()
	defer b.mu.Unlock()
	told := cmp.Or(b.system, b.plain())
	if more, ok := strings.CutPrefix(system, told); !ok {
		blocks = append(blocks, "<easel_instructions note=\"These replace Easel's earlier instructions\">\n"+system+"\n</easel_instructions>")
	} else if more = strings.TrimSpace(more); more != "" {
		blocks = append(blocks, "<easel_instructions note=\"These add to Easel's instructions\">\n"+more+"\n</easel_instructions>")
	}
	if listed != b.catalog {
		blocks = append(blocks, cmp.Or(listed, "<canvases>\nNo extension offers a canvas any more.\n</canvases>"))
	}
	b.system, b.catalog = system, listed
	return blocks
}

func (b *Briefing) plain() string {
	parts := make([]string, len(b.base))
	for i, section := range b.base {
		parts[i] = section.Content
	}
	return strings.Join(parts, "\n\n")
}
