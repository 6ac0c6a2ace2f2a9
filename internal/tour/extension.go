package tour

import (
	"cmp"
	"context"
	"errors"
	"os/exec"

	"github.com/easel/easel/internal/extension/scaffold"
)

const checklist = "tour-checklist"

func (t *tour) hasNode() bool {
	_, err := exec.LookPath(cmp.Or(t.Node, "node"))
	return err == nil
}

// showExtension builds a canvas extension as an agent would, which takes the user's permission.
func showExtension(ctx context.Context, t *tour) error {
	err := t.buildChecklist(ctx)
	if refusal, ok := errors.AsType[toolError](err); ok && refusal.code == "permission_denied" {
		return t.say(ctx, "Nothing runs without your consent, so that is where this stop ends.")
	} else if err != nil {
		return err
	}
	return t.say(ctx, "**Tour checklist** is a small web app in a Node process of its own. You and the agent work on the "+
		"same list, and it can prompt the agent too.")
}

func (t *tour) buildChecklist(ctx context.Context) error {
	known, err := t.call(ctx, "list_canvas_capabilities", ui{})
	if err != nil {
		return err
	}
	if !known.Get(`canvases.#(canvasId=="` + checklist + `")`).Exists() {
		if err := t.install(ctx); err != nil {
			return err
		}
	}
	if _, err := t.call(ctx, "open_canvas", ui{"canvasId": checklist, "instanceId": checklist}); err != nil {
		return err
	}
	list, err := t.call(ctx, "invoke_canvas_action", ui{"instanceId": checklist, "actionName": "get_list"})
	if err != nil || list.Get("result.items.#").Int() > 0 {
		return err
	}
	for _, item := range []string{"Tick this item", "Add one of your own", "Run easel with your own agent"} {
		if _, err := t.call(ctx, "invoke_canvas_action",
			ui{"instanceId": checklist, "actionName": "add_item", "input": ui{"text": item}}); err != nil {
			return err
		}
	}
	return nil
}

func (t *tour) install(ctx context.Context) error {
	if err := t.say(ctx, "An agent can write a canvas of its own, as an extension. Writing its files and starting it "+
		"each need your permission."); err != nil {
		return err
	}
	_, err := t.call(ctx, "extensions_manage", ui{"operation": "scaffold", "name": checklist, "kind": "canvas", "location": "session"})
	if refusal, _ := errors.AsType[toolError](err); err != nil && refusal.code != scaffold.CodeExists {
		return err
	}
	_, err = t.call(ctx, "extensions_reload", ui{"name": checklist})
	return err
}
