package canvas

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/schema"
)

// A Declaration is a canvas as an extension declares it on joining.
type Declaration struct {
	ID          string          `json:"id"`
	DisplayName string          `json:"displayName"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema,omitempty"`
	Actions     []Action        `json:"actions,omitempty"`
}

// An Action is something that an open instance can be asked to do.
type Action struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"inputSchema,omitempty" ts:"Schema"`
}

// A Set is the checked declarations of one extension. It never changes. A nil Set is empty.
type Set struct{ canvases []*compiled }

type compiled struct {
	Declaration
	input   *schema.Schema
	actions map[string]*schema.Schema
}

// Compile checks an extension's declarations. An error is a reason to refuse its join.
func Compile(declarations []Declaration) (*Set, error) {
	set := new(Set)
	for i, d := range declarations {
		if strings.TrimSpace(d.ID) == "" {
			return nil, fmt.Errorf("canvases[%d] needs an id", i)
		}
		if set.find(d.ID) != nil {
			return nil, fmt.Errorf("canvas %q is declared twice", d.ID)
		}
		c, err := compile(d)
		if err != nil {
			return nil, fmt.Errorf("canvas %q: %w", d.ID, err)
		}
		set.canvases = append(set.canvases, c)
	}
	return set, nil
}

func compile(d Declaration) (*compiled, error) {
	if d.DisplayName == "" {
		return nil, errors.New("displayName is required")
	}
	if d.Description == "" {
		return nil, errors.New("description is required")
	}
	input, err := schema.Compile(d.InputSchema)
	if err != nil {
		return nil, fmt.Errorf("inputSchema: %w", err)
	}
	c := &compiled{Declaration: d, input: input, actions: map[string]*schema.Schema{}}
	c.Actions = []Action{}
	for i, a := range d.Actions {
		if a.Name == "" {
			return nil, fmt.Errorf("actions[%d] needs a name", i)
		}
		if err := checkActionName(a.Name); err != nil {
			return nil, err
		}
		if c.actions[a.Name], err = schema.Compile(a.InputSchema); err != nil {
			return nil, fmt.Errorf("action %q: inputSchema: %w", a.Name, err)
		}
		// Of two actions with one name the SDK keeps the later handler, so we keep the later schema.
		c.Actions = append(slices.DeleteFunc(c.Actions, func(b Action) bool { return b.Name == a.Name }), a)
	}
	return c, nil
}

func checkActionName(name string) error {
	if strings.HasPrefix(name, "canvas.") {
		return fault.New(CodeReservedActionName,
			`The action name %q is reserved, like every name that starts with "canvas.".`, name)
	}
	return nil
}

func (s *Set) all() []*compiled {
	if s == nil {
		return nil
	}
	return s.canvases
}

func (s *Set) find(canvasID string) *compiled {
	for _, c := range s.all() {
		if c.ID == canvasID {
			return c
		}
	}
	return nil
}

// checkInput returns the input to hand to the provider. The subject is a "canvas" or an "action".
func checkInput(s *schema.Schema, input json.RawMessage, subject, name string) (json.RawMessage, error) {
	input, violations := s.Validate(input)
	if violations != nil {
		err := fault.New(CodeInputInvalid, "The input does not fit the schema of %s %q: %s.", subject, name, violations)
		err.Details = violations
		return nil, err
	}
	return input, nil
}

// ForUser words a refusal of input for someone who has filled in a form, and leaves other errors as they are.
func ForUser(err error) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	violations, ok := refusal.Details.(schema.Violations)
	if !ok {
		return err
	}
	named := slices.Clone(violations)
	for i, v := range named {
		named[i].InstancePath = cmp.Or(strings.ReplaceAll(strings.TrimPrefix(v.InstancePath, "/"), "/", " › "), "the input")
	}
	return &fault.Error{Code: refusal.Code, Message: fmt.Sprintf("Check %s.", named), Details: violations}
}
