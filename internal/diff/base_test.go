package diff_test

import "testing"

func TestTheDefaultBranchIsABaseFromElsewhere(t *testing.T) {
	f := newRepository(t)
	f.commit("a", "1\n")
	f.git("update-ref", "refs/remotes/origin/main", "HEAD")
	f.commit("b", "2\n")
	f.write("c", "3\n")
	const b, c, d = "added b +1 -0", "added c +1 -0", "added d +1 -0"

	e := f.start()
	e.shows(`"git":"main"`, b)
	e.shows(`"git":"origin/main"`, b, c)
	f.git("checkout", "-qb", "topic")
	f.commit()
	f.write("d", "4\n")
	e.shows(`"git":"main"`, c, d)
	e.shows(`"git":"main^0"`, b)
	e.shows(`"git":"topic"`, c)
}
