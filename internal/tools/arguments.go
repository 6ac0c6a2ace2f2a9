package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// withArgs decodes a tool's arguments for it.
func withArgs[Args any](run func(context.Context, *call, Args) (result, error)) func(context.Context, *call) (result, error) {
	return func(ctx context.Context, c *call) (result, error) {
		args, err := decodeArgs[Args](c.args)
		if err != nil {
			return result{}, err
		}
		return run(ctx, c, args)
	}
}

// decodeArgs reads a call's arguments. Models mix up instanceId and instance_id, and write null for what they
// mean to leave out, so neither matters. Args must have no underscore in its JSON names.
func decodeArgs[Args any](raw json.RawMessage) (args Args, _ error) {
	given := gjson.ParseBytes(unquoted(raw))
	if !given.IsObject() {
		return args, fault.New(fault.InvalidArgument, "The arguments must be an object.")
	}
	var members jsonx.Object
	spelled := map[string]string{}
	for name, value := range given.ForEach {
		if value.Type != gjson.Null {
			plain := strings.ReplaceAll(name.Str, "_", "")
			members, spelled[strings.ToLower(plain)] = members.With(plain, json.RawMessage(value.Raw)), name.Str
		}
	}
	if err := json.Unmarshal(jsonx.Marshal(members), &args); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			name := cmp.Or(spelled[strings.ToLower(wrong.Field)], wrong.Field)
			return args, fault.New(fault.InvalidArgument, "%s must be a %s, not a %s.", name, wrong.Type, wrong.Value)
		}
		return args, fault.New(fault.InvalidArgument, "The arguments cannot be read: %v.", err)
	}
	return args, nil
}

// unquoted returns the object that a JSON string spells out, or else the value as it is.
func unquoted(value json.RawMessage) json.RawMessage {
	if len(value) > 0 && value[0] == '"' {
		if text := strings.TrimSpace(gjson.ParseBytes(value).Str); strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
			return json.RawMessage(text)
		}
	}
	return value
}

func orEmpty(args json.RawMessage) json.RawMessage {
	if len(args) == 0 || string(args) == "null" {
		return json.RawMessage("{}")
	}
	return args
}
