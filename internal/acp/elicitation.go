package acp

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/dialog"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/lazy"
)

// An Elicitation is a question for the user, from the agent or from one of its MCP servers.
type Elicitation struct {
	// Conversation is empty if it belongs to none, as during a log-in.
	Conversation string
	dialog.Question
	// Lasting is set if the agent works on meanwhile, and takes the answer even after its turn.
	Lasting bool
	// Err says why it could not be read.
	Err error
}

func (a *Agent) elicit(ctx context.Context, params gjson.Result) (any, *sdk.RequestError) {
	e := readElicitation(params)
	result, err := a.listener(e.Conversation).Elicit(ctx, e)
	if err != nil {
		return nil, sdk.NewInvalidParams(err.Error())
	}
	return result, nil
}

func readElicitation(params gjson.Result) Elicitation {
	e := Elicitation{Conversation: params.Get("sessionId").Str, Lasting: params.Get("_meta.codex.delivery").Str == "async"}
	if mode := cmp.Or(params.Get("mode").Str, "form"); mode != "form" {
		e.Err = fault.New(fault.InvalidArgument, `Easel offers only the mode "form", not %.40q.`, mode)
		return e
	}
	fields, err := dialog.Fields(params.Get("requestedSchema"))
	e.Message, e.Fields, e.Err = params.Get("message").Str, fromCodex(fromClaude(fields)), err
	return e
}

var claudesQuestion = lazy.Regexp(`^question_\d+$`)

// fromClaude restores the questions of AskUserQuestion, which the adapter has spread over plain fields.
func fromClaude(fields []dialog.Field) []dialog.Field {
	for i := 0; i+1 < len(fields); i++ {
		f := &fields[i]
		if !claudesQuestion().MatchString(f.Name) || f.Options == nil || fields[i+1].Name != f.Name+"_custom" {
			continue
		}
		f.Label, f.Help, f.Other = cmp.Or(headed(f.Label, f.Help), "Your choice"), "", &dialog.Other{Name: fields[i+1].Name}
		for j, o := range f.Options {
			f.Options[j].Preview = o.Schema.Get(`_meta._claude/askUserQuestionOption.preview`).Str
		}
		fields = slices.Delete(fields, i+1, i+2)
	}
	return fields
}

// codexsOther is the option that Codex's adapter adds to stand for an answer in the note.
const codexsOther = "None of the above"

// fromCodex does the same for request_user_input.
func fromCodex(fields []dialog.Field) []dialog.Field {
	for i := 0; i < len(fields); i++ {
		f := &fields[i]
		meta := f.Schema.Get("_meta.codex")
		if !meta.Exists() {
			continue
		}
		f.Label, f.Help, f.Secret = headed(f.Help, f.Label), "", meta.Get("isSecret").Bool()
		other := slices.IndexFunc(f.Options, func(o dialog.Option) bool { return o.Label == codexsOther })
		// A secret note keeps a field of its own, since what is typed under Other is in plain sight.
		if other <= 0 || f.Secret || i+1 == len(fields) || fields[i+1].Schema.Get("_meta.codex.questionId").Str != f.Name {
			continue
		}
		f.Other = &dialog.Other{Name: fields[i+1].Name, Choice: f.Options[other].Value}
		f.Options = slices.Delete(f.Options, other, other+1)
		fields = slices.Delete(fields, i+1, i+2)
	}
	return fields
}

func headed(header, question string) string {
	if header == "" || question == "" || header == question {
		return cmp.Or(question, header)
	}
	return header + ": " + question
}
