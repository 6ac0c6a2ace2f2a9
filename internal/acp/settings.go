package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"
)

// The categories of a [Setting] that mean something to Easel.
const (
	Mode   = "mode"
	Model  = "model"
	Effort = "thought_level"
	// Collaboration is where Codex has its plan mode, apart from what it may do.
	Collaboration = "collaboration_mode"
)

// A Setting is a choice that the agent offers.
type Setting struct {
	ID       string  `json:"id"`
	Name     string  `json:"name"`
	Category string  `json:"category"`
	Current  string  `json:"current"`
	Choices  []Value `json:"choices"`

	// method and field set it, if it is older than the protocol's config options.
	method, field string
}

// A Value is one choice of a [Setting].
type Value struct {
	Value       string `json:"value"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// readSettings reads config options, and the older modes and models where no option stands for them.
func readSettings(from gjson.Result) (settings []Setting) {
	for _, option := range from.Get(`configOptions.#(type=="select")#`).Array() {
		settings = append(settings, Setting{
			ID: option.Get("id").Str, Name: option.Get("name").Str, Category: option.Get("category").Str,
			Current: option.Get("currentValue").Str, Choices: readValues(option.Get("options"), "value"),
		})
	}
	return Merge([]Setting{{
		ID: Mode, Name: "Mode", Category: Mode, method: sdk.AgentMethodSessionSetMode, field: "modeId",
		Current: from.Get("modes.currentModeId").Str, Choices: readValues(from.Get("modes.availableModes"), "id"),
	}, {
		ID: Model, Name: "Model", Category: Model, method: "session/set_model", field: "modelId",
		Current: from.Get("models.currentModelId").Str, Choices: readValues(from.Get("models.availableModels"), "modelId"),
	}}, settings)
}

func readValues(list gjson.Result, key string) (values []Value) {
	for _, item := range list.Array() {
		if group := item.Get("options"); group.IsArray() {
			values = append(values, readValues(group, key)...)
			continue
		}
		value := item.Get(key).Str
		values = append(values, Value{value, cmp.Or(item.Get("name").Str, value), item.Get("description").Str})
	}
	return values
}

// Merge returns the settings after the agent has sent all of its config options anew.
func Merge(old, options []Setting) []Setting {
	kept := slices.DeleteFunc(slices.Clone(old), func(s Setting) bool {
		return s.method == "" || slices.ContainsFunc(options, func(o Setting) bool { return o.Category == s.Category || o.ID == s.ID })
	})
	all := slices.DeleteFunc(append(kept, options...), func(s Setting) bool { return len(s.Choices) == 0 })
	for i, s := range all {
		// A model from the user's own settings may not be among those offered.
		if s.Current != "" && !s.Offers(s.Current) {
			all[i].Choices = slices.Concat([]Value{{Value: s.Current, Name: s.Current}}, s.Choices)
		}
	}
	return all
}

// Offers reports whether a value is among the choices.
func (s Setting) Offers(value string) bool {
	return slices.ContainsFunc(s.Choices, func(v Value) bool { return v.Value == value })
}

// Set changes a setting of a conversation. It returns the config options, if the agent sent them anew.
func (a *Agent) Set(ctx context.Context, id string, s Setting, value string) ([]Setting, error) {
	method, params := sdk.AgentMethodSessionSetConfigOption, object{"sessionId": id, "configId": s.ID, "value": value}
	if s.method != "" {
		method, params = s.method, object{"sessionId": id, s.field: value}
	}
	result, err := request[json.RawMessage](ctx, a, method, params)
	return readSettings(gjson.ParseBytes(result)), err
}
