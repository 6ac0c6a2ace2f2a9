package review

import (
	"slices"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/surface"
)

// A surface keeps its last rounds, as far as their texts fit. Of a file that no longer fits in a round, only the digest is kept.
const (
	keptRounds    = 20
	keptBytes     = 96 << 20
	maxRoundBytes = 32 << 20
)

var errRoundGone = fault.New(document.ErrVersionGone.Code, "That round of the review is no longer kept.")

type round struct {
	Round
	Surface string `json:"surface"`
	// Note is given back if the batch is withdrawn.
	Note string    `json:"note,omitempty"`
	Docs []seenDoc `json:"docs,omitempty"`
	// Prints has one for each component that has no children.
	Prints []string `json:"prints,omitempty"`
}

// A seenDoc is a document as the user saw it.
type seenDoc struct {
	Key   string          `json:"key"`
	Type  string          `json:"type"`
	Parts []document.Part `json:"parts"`
}

// texts returns the parts whose texts are kept.
func (r *round) texts() (parts []document.Part) {
	for _, d := range r.Docs {
		for _, p := range d.Parts {
			if !p.Opaque {
				parts = append(parts, p)
			}
		}
	}
	return parts
}

// addRound keeps the documents of a scene, and lets go of the oldest rounds.
func (r *review) addRound(added *round, sc *scene) {
	for _, p := range sc.leaves() {
		added.Prints = append(added.Prints, p)
	}
	room := maxRoundBytes
	for _, d := range sc.docs {
		if d.worded || d.err != nil || len(d.Trail) > 0 {
			continue
		}
		seen := seenDoc{Key: d.Key, Type: sc.nodes[d.order].Type()}
		for _, p := range d.copy.Parts {
			p.Opaque = p.Opaque || p.Side == "old" || len(p.Text.Body) > room
			if !p.Opaque {
				room -= len(p.Text.Body)
			}
			r.keep(p)
			p.Text = anchor.Text{}
			seen.Parts = append(seen.Parts, p)
		}
		added.Docs = append(added.Docs, seen)
	}
	r.rounds = latest(append(r.rounds, added), keptRounds)
	counted, size := map[string]bool{}, 0
	for i, kept := range slices.Backward(r.rounds) {
		for _, p := range kept.texts() {
			if !counted[p.Digest] {
				counted[p.Digest], size = true, size+len(r.texts[p.Digest].Body)
			}
		}
		if size > keptBytes {
			r.rounds = r.rounds[i+1:]
			return
		}
	}
}

func (r *review) round(number int) *round {
	if i := slices.IndexFunc(r.rounds, func(r *round) bool { return r.Number == number }); i >= 0 {
		return r.rounds[i]
	}
	return nil
}

// reviewed returns what a round had in a component, or else in its only one of that type.
func (r *review) reviewed(number int, key, typ string) (parts []document.Part, err error) {
	kept := r.round(number)
	if kept == nil {
		return nil, errRoundGone
	}
	docs := slices.DeleteFunc(slices.Clone(kept.Docs), func(d seenDoc) bool { return d.Type != typ })
	if len(docs) > 1 {
		docs = slices.DeleteFunc(docs, func(d seenDoc) bool { return d.Key != key })
	}
	if len(docs) == 0 {
		return nil, fault.New(document.ErrVersionGone.Code, "This was not part of that round of the review.")
	}
	for _, p := range docs[0].Parts {
		parts = append(parts, r.filled(p))
	}
	return parts, nil
}

// ReviewedDiff returns the files that a diff had in a round.
func (s *Service) ReviewedDiff(ref surface.Ref, round int) ([]document.Part, error) {
	return s.get(ref.Surface).reviewed(round, ref.Key, "diff")
}

// inRound returns the scene with its documents as they were in a round, or nil if that is not kept.
func (sc *scene) inRound(r *review, number int) *scene {
	if r.round(number) == nil {
		return nil
	}
	earlier := &scene{Service: sc.Service, View: sc.View, ctx: sc.ctx, drawn: sc.drawn, nodes: sc.nodes}
	for order, n := range sc.nodes {
		if parts, err := r.reviewed(number, n.Key(), n.Type()); err == nil {
			earlier.docs = append(earlier.docs, &doc{Showing: Showing{Key: n.Key()}, order: order, copy: document.Copy{Parts: parts}})
		}
	}
	return earlier
}
