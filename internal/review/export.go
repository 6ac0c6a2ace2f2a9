package review

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/easel/easel/internal/document"
)

// Saved is a review in an export.
type Saved struct {
	Review    Review              `json:"review"`
	Threads   []Thread            `json:"threads"`
	Standings map[string]Standing `json:"standings"`
}

// Export returns the review of a surface, or for "" those of all, open or closed. It has no drafts, and names no folder
// outside the project.
func (s *Service) Export(ctx context.Context, surfaceID string) (all []Saved) {
	s.mu.Lock()
	reviews := slices.SortedFunc(maps.Values(s.reviews), func(a, b *review) int { return cmp.Compare(a.Seq, b.Seq) })
	s.mu.Unlock()
	for _, r := range reviews {
		if surfaceID != "" && r.Surface != surfaceID {
			continue
		}
		saved := Saved{Review: Review{Surface: r.Surface, Title: r.Title, Seq: r.Seq}, Standings: map[string]Standing{}}
		for _, t := range s.sceneWithoutPage(ctx, r.Surface).locate(r, func(t *thread) bool { return !t.Comments[0].isDraft() }) {
			out := t.Thread
			out.Origins, out.Comments = portable(t.Origins), slices.DeleteFunc(slices.Clone(t.Comments), Comment.isDraft)
			for i, c := range out.Comments {
				out.Comments[i].Request, out.Comments[i].Images = "", nil
				for _, path := range c.Images {
					out.Comments[i].Images = append(out.Comments[i].Images, filepath.Base(path))
				}
			}
			saved.Threads = append(saved.Threads, out)
			saved.Standings[t.ID] = Standing{Places: portable(t.Places), Outdated: t.Outdated, Order: t.Order, Renamed: portablePath(t.Renamed)}
		}
		if len(saved.Threads) > 0 {
			all = append(all, saved)
		}
	}
	return all
}

func portable(places []Place) []Place {
	places = slices.Clone(places)
	for i, p := range places {
		places[i].Shown, places[i].Path = document.Shown{Trail: p.Trail}, portablePath(p.Path)
	}
	return places
}

func portablePath(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Base(path)
	}
	return path
}
