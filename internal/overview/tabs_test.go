package overview

import (
	"sync"
	"testing"

	"github.com/easel/easel/internal/store"
)

func TestSessionsThatStartTogetherSeeNoTabInEachOther(t *testing.T) {
	s := &Service{Project: store.NewProject(t.TempDir(), t.TempDir())}
	var starting sync.WaitGroup
	for range 8 {
		starting.Go(func() {
			for range 100 {
				if s.forgetTabs() {
					t.Error("a tab was found, and none is open")
					return
				}
			}
		})
	}
	starting.Wait()

	gone, err := s.TabOpened()
	if err != nil {
		t.Fatal(err)
	}
	defer gone(true)
	if !s.AwaitTab(t.Context()) {
		t.Error("an open tab was not found")
	}
}
