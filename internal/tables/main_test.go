package tables_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/easel/easel/internal/reader"
)

func TestMain(m *testing.M) {
	reader.ServeIfAsked()
	goleak.VerifyTestMain(m)
}
