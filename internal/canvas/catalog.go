package canvas

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/easel/easel/internal/fault"
)

// A Canvas is an entry of the catalog.
type Canvas struct {
	ExtensionID   string          `json:"extensionId"`
	ExtensionName string          `json:"extensionName"`
	CanvasID      string          `json:"canvasId"`
	DisplayName   string          `json:"displayName"`
	Description   string          `json:"description"`
	InputSchema   json.RawMessage `json:"inputSchema,omitempty" ts:"Schema"`
	Actions       []Action        `json:"actions"`
}

// Catalog returns the declared canvases, by extension id and then in the order of declaration.
func (r *Registry) Catalog() []Canvas {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.catalog()
}

func (r *Registry) catalog() []Canvas {
	catalog := []Canvas{}
	for _, id := range slices.Sorted(maps.Keys(r.extensions)) {
		for _, c := range r.extensions[id].set.all() {
			catalog = append(catalog, r.entry(id, c))
		}
	}
	return catalog
}

func (r *Registry) entry(extensionID string, c *compiled) Canvas {
	return Canvas{extensionID, r.extensions[extensionID].name, c.ID, c.DisplayName, c.Description, c.InputSchema, c.Actions}
}

// Lookup returns one canvas. The extension id may be empty unless the canvas id is shared.
func (r *Registry) Lookup(canvasID, extensionID string) (Canvas, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	extensionID, c, err := r.resolve(canvasID, extensionID)
	if err != nil {
		return Canvas{}, err
	}
	return r.entry(extensionID, c), nil
}

// resolve returns a canvas and the id of its extension.
func (r *Registry) resolve(canvasID, extensionID string) (string, *compiled, error) {
	var owners []string
	for id, ext := range r.extensions {
		if ext.set.find(canvasID) != nil {
			owners = append(owners, id)
		}
	}
	slices.Sort(owners)
	if extensionID == "" && len(owners) == 1 {
		extensionID = owners[0]
	}
	switch {
	case slices.Contains(owners, extensionID):
		return extensionID, r.extensions[extensionID].set.find(canvasID), nil
	case len(owners) == 0:
		var ids []string
		for _, c := range r.catalog() {
			ids = append(ids, c.CanvasID)
		}
		slices.Sort(ids)
		return "", nil, fault.New(CodeNotFound, "There is no canvas %q. Canvases: %s.", canvasID, quoteAll(slices.Compact(ids)))
	case extensionID == "":
		return "", nil, fault.New(CodeAmbiguous, "Several extensions declare canvas %q. Pass one as extensionId: %s.",
			canvasID, quoteAll(owners))
	default:
		return "", nil, fault.New(CodeNotFound, "The extension %q has no canvas %q. It is declared by %s.",
			extensionID, canvasID, quoteAll(owners))
	}
}

const (
	catalogHead = "<canvases>\nExtensions offer these apps, which open as tabs on the user's page. Show one with " +
		"open_canvas (canvasId), see its input and actions with list_canvas_capabilities, and drive it with " +
		"invoke_canvas_action (the instanceId that open_canvas returns).\n"
	catalogCut  = "%d more not shown: call list_canvas_capabilities with no arguments.\n"
	catalogTail = "</canvases>"

	maxDescription = 300 // in characters, so that one wordy canvas does not crowd out the others
)

// Instructions renders a catalog as the <canvases> section of the agent's instructions, in at most
// budget bytes, and says how many canvases it had to leave out. The text is empty if there are no
// canvases, or if not even the pointer to the rest fits.
func Instructions(catalog []Canvas, budget int) (text string, omitted int) {
	owners := map[string]int{}
	for _, c := range catalog {
		owners[c.CanvasID]++
	}
	lines := make([]string, len(catalog))
	size := len(catalogHead) + len(catalogTail)
	for i, c := range catalog {
		lines[i] = catalogLine(c, owners[c.CanvasID] > 1)
		size += len(lines[i])
	}
	var pointer string
	for len(lines) > 0 && size+len(pointer) > budget {
		size -= len(lines[len(lines)-1])
		lines = lines[:len(lines)-1]
		omitted++
		pointer = fmt.Sprintf(catalogCut, omitted)
	}
	if len(catalog) == 0 || size+len(pointer) > budget {
		return "", omitted
	}
	return catalogHead + strings.Join(lines, "") + pointer + catalogTail, omitted
}

func catalogLine(c Canvas, shared bool) string {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", " ", "\r", " ")
	element := func(name, text string) string { return "<" + name + ">" + escape.Replace(text) + "</" + name + ">" }
	description := []rune(strings.Join(strings.Fields(c.Description), " "))
	if len(description) > maxDescription {
		description = append(description[:maxDescription-1], '…')
	}
	line := element("id", c.CanvasID)
	if shared {
		line += element("extensionId", c.ExtensionID)
	}
	return "<canvas>" + line + element("name", c.DisplayName) + element("description", string(description)) + "</canvas>\n"
}
