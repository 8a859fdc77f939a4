// Package config reads rota files.
package config

import (
	"errors"
	"fmt"
	"strings"

	"rota/schedule"
	"rota/team"
)

// line is a keyword and the words after it.
type line struct {
	number  int
	keyword string
	args    []string
}

func (l line) fail(err error) error {
	return fmt.Errorf("line %d: %w", l.number, err)
}

// block is a rotation's heading and the settings under it.
type block struct {
	heading  line
	settings []line
}

// Parse reads the text of a rota file and returns its rotations by name.
func Parse(text string) (map[string]*schedule.Rotation, error) {
	lines, err := split(text)
	if err != nil {
		return nil, err
	}
	teams := team.NewDirectory()
	var blocks []block
	for _, l := range lines {
		switch {
		case l.keyword == "team":
			if err := teams.Define(l.args[0], l.args[1:]); err != nil {
				return nil, l.fail(err)
			}
		case l.keyword == "rotation":
			blocks = append(blocks, block{heading: l})
		case len(blocks) == 0:
			return nil, l.fail(errors.New(`expected "team" or "rotation"`))
		default:
			current := &blocks[len(blocks)-1]
			current.settings = append(current.settings, l)
		}
	}

	rotations := map[string]*schedule.Rotation{}
	for _, b := range blocks {
		rotation, err := build(b, teams)
		if err != nil {
			return nil, err
		}
		if rotations[rotation.Name] != nil {
			return nil, b.heading.fail(fmt.Errorf("rotation %q is defined twice", rotation.Name))
		}
		rotations[rotation.Name] = rotation
	}
	return rotations, nil
}

// split drops comments and blank lines, and breaks the rest into words.
func split(text string) ([]line, error) {
	var lines []line
	for i, raw := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		content, _, _ := strings.Cut(raw, "#")
		words := strings.Fields(content)
		if len(words) == 0 {
			continue
		}
		l := line{number: i + 1, keyword: strings.ToLower(words[0]), args: words[1:]}
		if len(l.args) == 0 {
			return nil, l.fail(fmt.Errorf("%q needs a value", l.keyword))
		}
		lines = append(lines, l)
	}
	return lines, nil
}
