package acceptance

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"rota/config"
)

// turns pairs a rotation's "people" line with the order that it should give.
type turns struct{ people, want string }

// expectTurns puts the rotations in one file and follows each for two rounds.
func expectTurns(t *testing.T, teams string, cases ...turns) {
	t.Helper()
	file := teams + "\n"
	for i, c := range cases {
		file += fmt.Sprintf("rotation r%d\npeople %s\nstart 2025-01-06\nrepeat every week\n", i, c.people)
	}
	rotations, err := config.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	start := time.Date(2025, 1, 6, 0, 0, 0, 0, time.UTC)
	for i, c := range cases {
		want := strings.Fields(c.want + " " + c.want)
		var got []string
		for _, shift := range rotations[fmt.Sprint("r", i)].Shifts(start, start.AddDate(0, 0, 7*len(want))) {
			got = append(got, shift.Person)
		}
		if !slices.Equal(got, want) {
			t.Errorf("people %s: got %q, want %q", c.people, got, want)
		}
	}
}

func TestReportedRotationsKeepTheirOwnPeople(t *testing.T) {
	expectTurns(t, "team platform ana ben cleo",
		turns{"@platform dev", "ana ben cleo dev"},
		turns{"@platform eli", "ana ben cleo eli"})
}

func TestAddingToTeamsOfAnySize(t *testing.T) {
	for size := 1; size <= 9; size++ {
		members := strings.Join(strings.Fields("a b c d e f g h i")[:size], " ")
		expectTurns(t, "team web "+members,
			turns{"@web x", members + " x"},
			turns{"@web", members},
			turns{"@web y z", members + " y z"})
	}
}

func TestLeavingSomeoneOutAffectsOneRotation(t *testing.T) {
	expectTurns(t, "team data fay gus hal ida",
		turns{"@data", "fay gus hal ida"},
		turns{"@data -gus", "fay hal ida"},
		turns{"@data -fay jo", "gus hal ida jo"},
		turns{"kit @data", "kit fay gus hal ida"})
}

func TestTeamsBuiltFromTeamsStayApart(t *testing.T) {
	expectTurns(t, "team core fay gus hal\nteam day @core ida\nteam night @core jo\nteam senior @core -fay",
		turns{"@core", "fay gus hal"},
		turns{"@day", "fay gus hal ida"},
		turns{"@night", "fay gus hal jo"},
		turns{"@senior", "gus hal"})
}
