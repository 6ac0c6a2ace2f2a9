package diff

import (
	"context"
	"strings"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/patch"
)

// Copy implements [document.Copier]. A file is whole wherever its context can unfold.
func (s *Service) Copy(ctx context.Context, v document.View) (document.Copy, error) {
	target := Target{Surface: v.Surface, Key: v.Key}
	o, _, err := s.find(target)
	if err != nil {
		return document.Copy{}, err
	}
	d, err := s.at(ctx, o, target, v.Version)
	if err != nil {
		return document.Copy{}, err
	}
	c, r := document.Copy{Version: d.version}, s.reading(o, d, View{}, v.Owner)
	for _, f := range d.files {
		if r.withheld(f) {
			c.Hidden = append(c.Hidden, display(f.Path))
		}
	}
	c.Parts, err = d.parts(ctx)
	return c, err
}

// parts returns the sides of each file, old before new. They are made when they are first needed.
func (d *diff) parts(ctx context.Context) ([]document.Part, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.sides != nil {
		return d.sides, nil
	}
	oldTexts, err := d.oldTexts(ctx)
	if err != nil {
		return nil, err
	}
	for _, f := range d.files {
		path := display(f.Path)
		old, now := f.texts(oldTexts)
		for _, side := range []struct {
			name, lacking string
			text          anchor.Text
		}{{"old", patch.Added, old}, {"new", patch.Deleted, now}} {
			if f.Status == side.lacking {
				continue
			}
			part := document.NewPart(document.Name{Path: path, Side: side.name, Repeat: f.repeat}, side.text)
			if f.private || len(f.Hunks) == 0 {
				part = document.Part{Name: part.Name, Digest: f.digest, Opaque: true}
			}
			part.OldPath, part.Unnumbered = display(f.OldPath), len(f.Hunks) > 0 && f.Hunks[0].Unnumbered
			d.sides = append(d.sides, part)
		}
	}
	return d.sides, nil
}

// oldTexts returns the old side of each file that can unfold.
func (d *diff) oldTexts(ctx context.Context) (map[*file]string, error) {
	texts := map[*file]string{}
	var whole []*file
	var ids []string
	for _, f := range d.files {
		if f.newLines > 0 && !f.private {
			whole, ids, texts[f] = append(whole, f), append(ids, f.OldID), f.oldText
		}
	}
	if d.repo == nil || len(ids) == 0 {
		return texts, nil
	}
	return texts, d.repo.Blobs(ctx, ids, maxBytes, func(i int, content []byte) { texts[whole[i]] = string(content) })
}

// texts returns the file's sides: whole if its old text is known, and else the lines of its hunks.
func (f *file) texts(oldTexts map[*file]string) (anchor.Text, anchor.Text) {
	var old, now anchor.Builder
	if oldText, known := oldTexts[f]; known {
		if lines, ok := f.Apply(oldText); ok {
			for i, line := range lines {
				now.Add(i+1, clean(line))
			}
			n := 0
			for line := range strings.Lines(oldText) {
				n++
				old.Add(n, clean(strings.TrimSuffix(line, "\n")))
			}
			return old.Text(), now.Text()
		}
	}
	for _, h := range f.Hunks {
		oldNumber, newNumber := h.OldStart, h.NewStart
		for _, l := range h.Lines {
			if l.Sign != patch.Plus {
				old.Add(oldNumber, clean(l.Text))
				oldNumber++
			}
			if l.Sign != patch.Minus {
				now.Add(newNumber, clean(l.Text))
				newNumber++
			}
		}
	}
	return old.Text(), now.Text()
}
