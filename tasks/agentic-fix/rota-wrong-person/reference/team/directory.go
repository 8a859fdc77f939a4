// Package team turns names of people and teams into ordered lists of people.
package team

import (
	"fmt"
	"slices"
	"strings"
)

// Directory holds the teams defined so far.
type Directory struct {
	teams map[string][]string
}

// NewDirectory returns a directory without teams.
func NewDirectory() *Directory {
	return &Directory{teams: map[string][]string{}}
}

// Define adds a team whose members are given as for Expand.
func (d *Directory) Define(name string, terms []string) error {
	if _, taken := d.teams[name]; taken {
		return fmt.Errorf("team %q is defined twice", name)
	}
	members, err := d.Expand(terms)
	if err != nil {
		return err
	}
	d.teams[name] = members
	return nil
}

// lookup returns the people that a "name" or "@team" stands for.
func (d *Directory) lookup(term string) ([]string, error) {
	name, isTeam := strings.CutPrefix(term, "@")
	if !isTeam {
		return []string{name}, nil
	}
	members, ok := d.teams[name]
	if !ok {
		return nil, fmt.Errorf("team %q is not defined", name)
	}
	return slices.Clone(members), nil
}
