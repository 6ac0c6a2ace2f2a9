package jsonx

import (
	"encoding/json"
	"testing"
)

func TestObjectKeepsOrderDigitsAndMarkup(t *testing.T) {
	o := Object{}.With("z", "<b>&").With("a", json.Number("9007199254740993.10")).With("m", Object{})
	if got, want := string(Marshal(o)), `{"z":"<b>&","a":9007199254740993.10,"m":{}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestStringsAreWrittenAsTheEncoderDoes(t *testing.T) {
	type viaEncoder string
	texts := []string{"", "é", "\u2028", "\xff"}
	for c := range rune(128) {
		texts = append(texts, "a"+string(c)+"z")
	}
	for _, text := range texts {
		if got, want := string(Marshal(text)), string(Marshal(viaEncoder(text))); got != want {
			t.Errorf("Marshal(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestCompact(t *testing.T) {
	for text, want := range map[string]string{
		"{ \"b\" :\n[ 1.50 , null ],\t\"a\": \" x \" }": `{"b":[1.50,null],"a":" x "}`,
		`"\u003c\u00e9\/\ud83d\udce6"`:                  `"<é/📦"`,
		`["a\\", "b\" c", "\n\u2028", ""]`:              `["a\\","b\" c","\n\u2028",""]`,
	} {
		if got := string(Compact(text)); got != want {
			t.Errorf("Compact(%s) = %s, want %s", text, got, want)
		}
	}
}

func TestDepth(t *testing.T) {
	for text, want := range map[string]int{`1`: 0, `[{},[[]]]`: 3, `["[[\"[["]`: 1, `["\\",[]]`: 2, `[[[`: 3} {
		if got := Depth(text); got != want {
			t.Errorf("Depth(%s) = %d, want %d", text, got, want)
		}
	}
}

func TestMembersExtendsAnObject(t *testing.T) {
	o := Members(json.RawMessage(`{"z":1.0,"a":"<"}`)).Unless("empty", "").Unless("b", "x")
	if got, want := string(Marshal(o)), `{"z":1.0,"a":"<","b":"x"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
