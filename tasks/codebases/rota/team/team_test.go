package team

import (
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	for terms, want := range map[string]string{
		"@web":          "ana ben",
		"cleo @web ana": "cleo ana ben",
		"@web dev -ana": "ben dev",
	} {
		teams := NewDirectory()
		if err := teams.Define("web", []string{"ana", "ben"}); err != nil {
			t.Fatal(err)
		}
		if got, err := teams.Expand(strings.Fields(terms)); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, %v; want %s", terms, got, err, want)
		}
	}
}

func TestExpandRefusesBadLists(t *testing.T) {
	for _, terms := range []string{"", "-ana", "@nobody", "ana -ana"} {
		if _, err := NewDirectory().Expand(strings.Fields(terms)); err == nil {
			t.Errorf("Expand(%q) succeeded", terms)
		}
	}
}
