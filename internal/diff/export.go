package diff

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

// maxExportBytes leaves room for what else an export holds.
const maxExportBytes = 32 << 20

const noRoom = "There was no room for this in the export."

// Export implements [document.Reader]. No export has a private file, revealed or not.
func (s *Service) Export(ctx context.Context, _ surface.Ref, n *surface.Node, room int) (document.Exported, error) {
	return document.Exported{Content: s.export(ctx, originOf(n), room)}, ctx.Err()
}

// ExportChat returns the diffs in the data of a chat's entry, by their index in its content.
func (s *Service) ExportChat(ctx context.Context, data []byte, room int) map[int]Exported {
	all, content := map[int]Exported{}, contentOf(data)
	for i, part := range content {
		if o, ok := originOfPart(part); ok {
			all[i] = s.export(ctx, o, room/len(content))
		}
	}
	return all
}

func (s *Service) export(ctx context.Context, o origin, room int) Exported {
	d, _, err := s.read(ctx, o, Target{})
	if err != nil {
		// The error would name this machine's folders.
		d = &diff{notes: []string{"This diff could not be read when it was exported."}}
	}
	r := s.reading(o, d, View{}, false)
	out := Exported{Summary: r.Summary(), Lines: make([][]Line, len(d.files)), Images: map[string]string{}}
	out.Summary.Version, out.Summary.CanIgnoreSpace, room = "export", false, min(room, maxExportBytes)
	// What people wrote has the first claim on the room, and pictures the last.
	for _, folded := range []bool{false, true} {
		for i, f := range d.files {
			if (f.folded != "") != folded {
				continue
			}
			listed, lines := &out.Summary.Files[i], window(r.hunks(f), 0, math.MaxInt)
			listed.NewLines, out.Lines[i] = 0, []Line{}
			if size := len(jsonx.Marshal(lines)); size <= room || len(lines) == 0 {
				out.Lines[i], room = lines, room-size
			} else {
				listed.Hunks, listed.Notes = []Hunk{}, append(slices.Clip(listed.Notes), noRoom)
			}
		}
	}
	for i := range d.files {
		if out.Summary.Files[i].Image {
			room -= out.addImages(ctx, r, i, room)
		}
	}
	return out
}

// addImages adds both sides of a picture or neither, and returns the room that it took.
func (e *Exported) addImages(ctx context.Context, r Reading, i, room int) (size int) {
	listed, urls := &e.Summary.Files[i], map[string]string{}
	for _, side := range []string{"old", "new"} {
		image, err := r.Image(ctx, i, side)
		if err != nil {
			listed.Image = false
			return 0
		} else if image != nil {
			urls[fmt.Sprint(i, " ", side)], size = image.URL, size+len(image.URL)
		}
	}
	if size > room {
		listed.Image, listed.Notes = false, append(slices.Clip(listed.Notes), noRoom)
		return 0
	}
	maps.Copy(e.Images, urls)
	return size
}
