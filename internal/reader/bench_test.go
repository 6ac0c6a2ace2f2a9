package reader_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/easel/easel/internal/reader"
)

// BenchmarkRead measures a whole reading, from starting the process to a table: of a million rows, or a tenth in a workbook.
func BenchmarkRead(b *testing.B) {
	type sale struct {
		ID     int64  `parquet:"id"`
		Day    int32  `parquet:"day,date"`
		Region string `parquet:"region,dict"`
		Amount int64  `parquet:"amount,decimal(2:18)"`
	}
	p, random := newProject(b), rand.New(rand.NewPCG(1, 2))
	sales, cells := make([]sale, 1_000_000), []string{"id|day|region|amount"}
	var text strings.Builder
	text.WriteString("id,day,region,amount\n")
	for i := range sales {
		s := sale{int64(i), 20454 + random.Int32N(365), fmt.Sprint("region ", random.IntN(12)), random.Int64N(100_000)}
		day, amount := time.Unix(int64(s.Day)*86_400, 0).UTC().Format(time.DateOnly), float64(s.Amount)/100
		fmt.Fprintf(&text, "%d,%s,%s,%.2f\n", i, day, s.Region, amount)
		if sales[i] = s; i < len(sales)/10 {
			cells = append(cells, fmt.Sprintf("%d|%d@1|%s|%.2f", i, s.Day+25569, s.Region, amount))
		}
	}
	p.save("a.csv", text.String())
	p.check(parquet.WriteFile(filepath.Join(p.dir, "a.parquet"), sales))
	p.workbook("a.xlsx", "", [2]string{"S", sheet(cells...)})
	p.database("a.db", `CREATE TABLE data AS WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c LIMIT 1000000)
		SELECT i AS id, date(2461042 + i % 365) AS day, 'region ' || i * 7 % 12 AS region, i * 37 % 100000 / 100.0 AS amount FROM c`)

	run := func(name string, job reader.Job) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				project{b, p.dir}.read(job)
			}
		})
	}
	run("nothing", over("SELECT 1"))
	for _, name := range []string{"a.parquet", "a.db", "a.xlsx"} {
		run(name, file(reader.File{Path: name}))
	}
	for _, name := range []string{"a.csv", "a.parquet", "a.db"} {
		run("grouped-"+name, over("SELECT region, sum(amount) FROM data GROUP BY 1", name))
	}
}
