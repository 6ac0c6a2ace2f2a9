package tour

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/easel/easel/internal/safe"
)

// The pretend CI has pastRuns behind it, got slower at slowFrom, and adds one every runTime until it has allRuns.
const (
	pastRuns, slowFrom, allRuns = 48, 26, 240
	runTime                     = 2 * time.Second
	// runsApart is the time between two runs, as the file tells it.
	runsApart = 12 * time.Hour
)

// testTimes are the seconds that each package's tests took at first, and how many more they take now.
var testTimes = []struct {
	name          string
	usual, slower float64
}{
	{"payments/ledger", 62, 151}, {"orders/export", 48, 90}, {"cart/pricing", 31, 50}, {"auth/tokens", 22, 0},
	{"search/index", 19, 0}, {"billing/invoice", 18, 0}, {"email/queue", 17, 0}, {"catalog/store", 16, 0},
	{"orders/audit", 15, 0}, {"cart/session", 15, 0}, {"auth/client", 14, 0}, {"search/query", 14, 0},
	{"billing/tax", 13, 0}, {"email/render", 12, 0}, {"catalog/images", 12, 0}, {"payments/refund", 11, 0},
	{"orders/status", 10, 0}, {"cart/coupon", 9, 0}, {"auth/roles", 8, 0}, {"search/spell", 7, 0},
}

// A runLog is a CSV file in a temporary folder, which grows as a CI's would.
type runLog struct {
	path    string
	stop    context.CancelFunc
	writing safe.Group
}

// startRunLog writes the past runs, and goes on adding more. The caller must call [runLog.close].
func startRunLog() (*runLog, error) {
	dir, err := os.MkdirTemp("", "easel-tour-")
	if err != nil {
		return nil, err
	}
	l := &runLog{path: filepath.Join(dir, "ci-runs.csv")}
	first := time.Now().Add(-allRuns * runsApart).Truncate(runsApart).UTC()
	past := []byte("package,state,finished,seconds,change,minutes\n")
	for n := range pastRuns {
		past = appendRun(past, first, n)
	}
	if err := os.WriteFile(l.path, past, 0o600); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	var ctx context.Context
	ctx, l.stop = context.WithCancel(context.Background())
	l.writing.Go(func() {
		// If the file is taken away, the page says so.
		for n := pastRuns; n < allRuns && pause(ctx, runTime) == nil; n++ {
			if l.add(appendRun(nil, first, n)) != nil {
				return
			}
		}
	})
	return l, nil
}

func (l *runLog) add(rows []byte) error {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(rows)
	return errors.Join(err, file.Close())
}

// close removes the file. It does nothing for a nil log.
func (l *runLog) close() {
	if l == nil {
		return
	}
	l.stop()
	l.writing.Wait()
	_ = os.RemoveAll(filepath.Dir(l.path)) // what is left is in the temp folder
}

// appendRun appends the rows of the nth run, one for each package.
func appendRun(rows []byte, first time.Time, n int) []byte {
	random := rand.New(rand.NewPCG(uint64(n), 7))
	finished := first.Add(time.Duration(n) * runsApart).Format("2006-01-02 15:04")
	for i, p := range testTimes {
		seconds, state := p.usual, "steady"
		if n >= slowFrom {
			seconds += p.slower
		}
		if seconds = math.Round(seconds*(8.8+2.4*random.Float64())) / 10; seconds > 70 {
			state = "slow"
		} else if (n+i)%6 == 2 {
			state = "flaky"
		}
		rows = fmt.Appendf(rows, "%s,%s,%s,%.1f,%+.1f,%.2f\n", p.name, state, finished, seconds, seconds-p.usual, seconds/60)
	}
	return rows
}
