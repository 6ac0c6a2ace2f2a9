package extension

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Section is a named part of Easel's instructions to the agent, such as "identity" or "tool_instructions".
type Section struct {
	ID      string
	Content string
}

// lastSection stays at the end when extensions add sections.
const lastSection = "last_instructions"

type systemMessage struct {
	Mode     string              `json:"mode"`
	Content  string              `json:"content"`
	Sections map[string]override `json:"sections"`
}

type override struct {
	Action  string `json:"action"`
	Content string `json:"content"`
}

func (s *systemMessage) check() error {
	if s == nil {
		return nil
	}
	if !slices.Contains([]string{"", "append", "customize", "replace"}, s.Mode) {
		return fmt.Errorf(`systemMessage.mode is %q; use "append" or "customize"`, s.Mode)
	}
	for id, o := range s.Sections {
		if !slices.Contains([]string{"replace", "remove", "append", "prepend", "transform", "preserve"}, o.Action) {
			return fmt.Errorf(`systemMessage.sections.%s.action is %q; use "replace", "remove", "append", "prepend" or a function`, id, o.Action)
		}
	}
	return nil
}

// SystemMessage returns the instructions: base as the extensions customize it, and then what they append.
//
// No extension overwrites another. Replacing and removing act on the base text only, additions go
// around what is left, and transforms then run in id order on the whole section. A section that base
// lacks starts empty, near the end.
func (m *Manager) SystemMessage(ctx context.Context, base []Section) string {
	var authors []*extension
	var messages []*systemMessage
	m.mu.Lock()
	for _, e := range m.extensions {
		if e.offer != nil && e.offer.SystemMessage != nil {
			authors, messages = append(authors, e), append(messages, e.offer.SystemMessage)
		}
	}
	m.mu.Unlock()

	sections := withNamed(base, messages)
	for i := range sections {
		sections[i].Content = customize(sections[i], messages)
	}
	for i, e := range authors {
		e.transform(ctx, messages[i], sections)
	}
	var parts []string
	for _, s := range sections {
		parts = append(parts, s.Content)
	}
	for _, message := range messages {
		parts = append(parts, message.Content)
	}
	return paragraphs(parts)
}

// withNamed returns a copy of base that has every section that messages name.
func withNamed(base []Section, messages []*systemMessage) []Section {
	sections := slices.Clone(base)
	index := func(id string) int { return slices.IndexFunc(sections, func(s Section) bool { return s.ID == id }) }
	if index(lastSection) < 0 {
		sections = append(sections, Section{ID: lastSection})
	}
	for _, message := range messages {
		for _, id := range slices.Sorted(maps.Keys(message.Sections)) {
			if index(id) < 0 {
				sections = slices.Insert(sections, index(lastSection), Section{ID: id})
			}
		}
	}
	return sections
}

func customize(section Section, messages []*systemMessage) string {
	var before, instead, after []string
	for _, message := range messages {
		switch o := message.Sections[section.ID]; o.Action {
		case "replace":
			section.Content, instead = "", append(instead, o.Content)
		case "remove":
			section.Content = ""
		case "prepend":
			before = append(before, o.Content)
		case "append":
			after = append(after, o.Content)
		}
	}
	return paragraphs(slices.Concat(before, []string{section.Content}, instead, after))
}

// transform runs the extension's callbacks on sections. If they fail, the text stays as it is.
func (e *extension) transform(ctx context.Context, message *systemMessage, sections []Section) {
	input := object{}
	for _, s := range sections {
		if message.Sections[s.ID].Action == "transform" {
			input[s.ID] = object{"content": s.Content}
		}
	}
	if len(input) == 0 {
		return
	}
	answer, _ := e.consult(ctx, "systemMessage transform", "systemMessage.transform",
		object{"sessionId": e.m.cfg.SessionID, "sections": input})
	output := answer.Get("sections").Map()
	for i, s := range sections {
		if content := output[s.ID].Get("content"); input[s.ID] != nil && content.Type == gjson.String {
			sections[i].Content = content.Str
		}
	}
}

func paragraphs(parts []string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }), "\n\n")
}
