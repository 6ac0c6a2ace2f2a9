package tools

import (
	"context"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

func describeTool() Definition {
	return Definition{
		Name: "describe_ui", Title: "Describe components", Display: true, ReadOnly: true, run: describe,
		Description: "Get all the fields of render_ui's components, with an example of each.",
		Schema: `{"type":"object","properties":{
			"components":{"type":"array","items":{"type":"string"},"description":"Their types; omit for the index"}}}`,
	}
}

func describe(_ context.Context, c *call) (result, error) {
	components, err := surface.Describe(c.args)
	if len(components) == 0 {
		return result{fields: jsonx.Object{}.With("index", surface.Index())}, err
	}
	return result{fields: jsonx.Object{}.With("components", components)}, err
}
