package query

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"modernc.org/sqlite"
)

// An aggregate makes one value of the rows in which no argument is NULL. It works over a window too.
type aggregate struct {
	args int
	// One of these is set. They get each argument's values, of which there is at least one, and must not reorder them.
	ofNumbers func(xs, ys []float64) (value, error)
	ofValues  func(xs, ys values) value
	// empty is the result of no rows.
	empty value
}

func aggregates() map[string]aggregate {
	// moment makes an aggregate of the sums of the products of the distances from the means.
	moment := func(args int, f func(n, xx, yy, xy float64) float64) aggregate {
		return aggregate{args: args, ofNumbers: func(xs, ys []float64) (value, error) {
			if args == 1 {
				ys = xs
			}
			return finite(f(float64(len(xs)), comoment(xs, xs), comoment(ys, ys), comoment(xs, ys))), nil
		}}
	}
	truth := func(f func(trues, n int) value) aggregate {
		return aggregate{args: 1, ofNumbers: func(xs, _ []float64) (value, error) {
			return f(len(slices.DeleteFunc(slices.Clone(xs), func(x float64) bool { return x == 0 })), len(xs)), nil
		}}
	}
	countIf := truth(func(trues, _ int) value { return int64(trues) })
	countIf.empty = int64(0)
	return map[string]aggregate{
		"median": {args: 1, ofNumbers: func(xs, _ []float64) (value, error) { return quantile(xs, 0.5), nil }},
		"quantile quantile_cont percentile_cont approx_quantile approx_percentile": {args: 2, ofNumbers: byFraction(quantile)},
		"quantile_disc percentile_disc": {args: 2, ofNumbers: byFraction(func(xs []float64, p float64) float64 {
			return slices.Sorted(slices.Values(xs))[max(int(math.Ceil(p*float64(len(xs))-1e-9))-1, 0)]
		})},
		"percentile": {args: 2, ofNumbers: func(xs, ps []float64) (value, error) {
			// Databases differ on its scale, so 0.9 would give some a wrong number.
			if p := ps[0]; !(p == 0 || p >= 1 && p <= 100) {
				return nil, errors.New("it takes 1 to 100; for a fraction, use quantile(x, 0.9)")
			}
			return quantile(xs, ps[0]/100), nil
		}},
		"variance var_samp":        moment(1, func(n, xx, _, _ float64) float64 { return xx / (n - 1) }),
		"var_pop":                  moment(1, func(n, xx, _, _ float64) float64 { return xx / n }),
		"stddev stddev_samp stdev": moment(1, func(n, xx, _, _ float64) float64 { return math.Sqrt(xx / (n - 1)) }),
		"stddev_pop":               moment(1, func(n, xx, _, _ float64) float64 { return math.Sqrt(xx / n) }),
		"covar_samp":               moment(2, func(n, _, _, xy float64) float64 { return xy / (n - 1) }),
		"covar_pop":                moment(2, func(n, _, _, xy float64) float64 { return xy / n }),
		"corr":                     moment(2, func(_, xx, yy, xy float64) float64 { return xy / math.Sqrt(xx*yy) }),
		"regr_slope":               moment(2, func(_, _, yy, xy float64) float64 { return xy / yy }),
		"regr_intercept": {args: 2, ofNumbers: func(ys, xs []float64) (value, error) {
			return finite(mean(ys) - mean(xs)*comoment(xs, ys)/comoment(xs, xs)), nil
		}},
		"count_if countif": countIf,
		"bool_and":         truth(func(trues, n int) value { return trues == n }),
		"bool_or":          truth(func(trues, _ int) value { return trues > 0 }),
		"any_value":        {args: 1, ofValues: func(xs, _ values) value { return xs[0] }},
		"mode":             {args: 1, ofValues: mode},
		"arg_max max_by":   {args: 2, ofValues: argument(1)},
		"arg_min min_by":   {args: 2, ofValues: argument(-1)},
	}
}

func finite(f float64) value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil
	}
	return f
}

func mean(xs []float64) (sum float64) {
	for _, x := range xs {
		sum += x - xs[0] // exact if all are the same
	}
	return xs[0] + sum/float64(len(xs))
}

func comoment(xs, ys []float64) (sum float64) {
	x0, y0 := mean(xs), mean(ys)
	for i := range xs {
		sum += (xs[i] - x0) * (ys[i] - y0)
	}
	return sum
}

// quantile interpolates between the two nearest values.
func quantile(xs []float64, p float64) float64 {
	sorted := slices.Clone(xs)
	slices.Sort(sorted)
	whole, part := math.Modf(p * float64(len(xs)-1))
	if part == 0 {
		return sorted[int(whole)]
	}
	return sorted[int(whole)] + part*(sorted[int(whole)+1]-sorted[int(whole)])
}

func byFraction(f func(xs []float64, p float64) float64) func(xs, ps []float64) (value, error) {
	return func(xs, ps []float64) (value, error) {
		if !(ps[0] >= 0 && ps[0] <= 1) {
			return nil, errors.New("its second argument is a fraction from 0 to 1")
		}
		return f(xs, ps[0]), nil
	}
}

// mode returns the least of the commonest values.
func mode(xs, _ values) (best value) {
	sorted, most := slices.SortedFunc(slices.Values(xs), compare), 0
	for start, end := 0, 1; end <= len(sorted); end++ {
		if end == len(sorted) || compare(sorted[end], sorted[start]) != 0 {
			if end-start > most {
				best, most = sorted[start], end-start
			}
			start = end
		}
	}
	return best
}

// argument returns the value in the first row whose key is the greatest, or for a negative sign the least.
func argument(sign int) func(xs, keys values) value {
	return func(xs, keys values) value {
		best := 0
		for i, key := range keys {
			if compare(key, keys[best])*sign > 0 {
				best = i
			}
		}
		return xs[best]
	}
}

// A group has the rows that an aggregate has been given.
type group struct {
	aggregate
	name    string
	numbers [2][]float64
	values  [2]values
}

// skips reports whether a row has no value. Databases that were filled from CSV files have empty text for a missing number.
func (g *group) skips(args values) bool {
	return slices.ContainsFunc(args, func(v value) bool { return v == nil || v == "" && g.ofNumbers != nil })
}

func (g *group) Step(_ *sqlite.FunctionContext, args values) error {
	if g.skips(args) {
		return nil
	}
	for i, v := range args {
		if g.ofValues != nil {
			g.values[i] = append(g.values[i], v)
			continue
		}
		x, err := numberOf(v)
		if err != nil {
			return fmt.Errorf("%s(): %w", g.name, err)
		}
		g.numbers[i] = append(g.numbers[i], x)
	}
	return nil
}

func (g *group) WindowInverse(_ *sqlite.FunctionContext, args values) error {
	if g.skips(args) {
		return nil
	}
	for i := range args {
		if g.ofValues != nil {
			g.values[i] = g.values[i][1:]
		} else {
			g.numbers[i] = g.numbers[i][1:]
		}
	}
	return nil
}

func (g *group) WindowValue(*sqlite.FunctionContext) (value, error) {
	if len(g.values[0]) > 0 {
		return g.ofValues(g.values[0], g.values[1]), nil
	} else if len(g.numbers[0]) == 0 {
		return g.empty, nil
	}
	result, err := g.ofNumbers(g.numbers[0], g.numbers[1])
	if err != nil {
		return nil, fmt.Errorf("%s(): %w", g.name, err)
	}
	return result, nil
}

func (*group) Final(*sqlite.FunctionContext) {}
