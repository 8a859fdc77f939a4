package main

import "testing"

func TestEverything(t *testing.T) {}
