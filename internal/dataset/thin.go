package dataset

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// extremes returns the places of the lowest and the highest point. Either is a gap only if all are.
func extremes(points []point) (low, high int) {
	for i, pt := range points {
		if pt.y < points[low].y || math.IsNaN(points[low].y) {
			low = i
		}
		if pt.y > points[high].y || math.IsNaN(points[high].y) {
			high = i
		}
	}
	return low, high
}

// thinLines cuts each long track into runs, and keeps the lowest and highest point of each, and the two ends.
// What one track keeps the others keep too, if they have it, so that they can be stacked and compared.
func thinLines(tracks [][]point, most int) [][]point {
	if !slices.ContainsFunc(tracks, func(points []point) bool { return len(points) > most }) {
		return tracks
	}
	runs := max(most/2/len(tracks), 50)
	kept := make([]map[int]bool, len(tracks))
	shared := map[float64]bool{}
	for i, points := range tracks {
		kept[i] = map[int]bool{0: true, len(points) - 1: true}
		for run := range runs {
			start, end := run*len(points)/runs, (run+1)*len(points)/runs
			low, high := extremes(points[start:end])
			kept[i][start+low], kept[i][start+high] = true, true
		}
		for j := range kept[i] {
			shared[points[j].x] = true
		}
	}
	thinned := make([][]point, len(tracks))
	for i, points := range tracks {
		for x := range shared {
			if j, found := slices.BinarySearchFunc(points, x, func(pt point, x float64) int { return cmp.Compare(pt.x, x) }); found {
				kept[i][j] = true
			}
		}
		for _, j := range slices.Sorted(maps.Keys(kept[i])) {
			thinned[i] = append(thinned[i], points[j])
		}
	}
	return thinned
}

// thinCloud lays a grid over each long track and keeps one point in each square, so that the cloud keeps its
// shape and its outliers. The extremes of x and y stay.
func thinCloud(tracks [][]point) [][]point {
	side := max(100/math.Sqrt(float64(len(tracks))), 20)
	thinned := slices.Clone(tracks)
	for i, points := range tracks {
		if len(points) <= 2*maxPoints {
			continue
		}
		low, high := extremes(points)
		step := func(v, from, to float64) int { return int((v - from) / cmp.Or(to-from, 1) * side) }
		// The points are in order of x, so one column of the grid is enough.
		column, taken := -1, map[int]bool{}
		thinned[i] = nil
		for j, pt := range points {
			if math.IsNaN(pt.y) {
				continue
			}
			if c := step(pt.x, points[0].x, points[len(points)-1].x); c != column {
				column = c
				clear(taken)
			}
			if square := step(pt.y, points[low].y, points[high].y); !taken[square] || j == low || j == high || j == len(points)-1 {
				taken[square] = true
				thinned[i] = append(thinned[i], pt)
			}
		}
	}
	return thinned
}
