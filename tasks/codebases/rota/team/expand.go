package team

import (
	"errors"
	"slices"
	"strings"
)

// Expand reads terms from left to right: "name" and "@team" add people who are
// not listed yet, and the same with a leading "-" takes them out.
func (d *Directory) Expand(terms []string) ([]string, error) {
	if len(terms) == 0 || strings.HasPrefix(terms[0], "-") {
		return nil, errors.New("a list of people must begin with a name or a team")
	}
	people, err := d.lookup(terms[0])
	if err != nil {
		return nil, err
	}
	for _, term := range terms[1:] {
		term, leaveOut := strings.CutPrefix(term, "-")
		names, err := d.lookup(term)
		if err != nil {
			return nil, err
		}
		if leaveOut {
			people = without(people, names)
		} else {
			people = with(people, names)
		}
	}
	if len(people) == 0 {
		return nil, errors.New("the list leaves everyone out")
	}
	return people, nil
}

func with(people, names []string) []string {
	for _, name := range names {
		if !slices.Contains(people, name) {
			people = append(people, name)
		}
	}
	return people
}

func without(people, names []string) []string {
	return slices.DeleteFunc(people, func(name string) bool { return slices.Contains(names, name) })
}
