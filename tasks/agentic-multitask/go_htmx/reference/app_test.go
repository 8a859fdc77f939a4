package main

import (
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestATodoIsListedUntilItIsDeleted(t *testing.T) {
	app, err := newApp(filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	send := func(method, path, body string, status int) *httptest.ResponseRecorder {
		t.Helper()
		reply := httptest.NewRecorder()
		app.ServeHTTP(reply, httptest.NewRequest(method, path, strings.NewReader(body)))
		if reply.Code != status {
			t.Fatalf("%s %s: got %d, want %d", method, path, reply.Code, status)
		}
		return reply
	}
	isListed := func() bool { return strings.Contains(send("GET", "/", "", 200).Body.String(), "milk") }
	send("POST", "/todos?title=milk", "", 303)
	if !isListed() {
		t.Error("the to-do is missing")
	}
	send("DELETE", "/todos/1", "", 303)
	if isListed() {
		t.Error("the to-do is still there")
	}
}
