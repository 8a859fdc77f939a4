package main

import (
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPasteCanBeReadOnce(t *testing.T) {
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
	path := send("POST", "/pastes?once=1", "hello", 201).Header().Get("Location")
	send("DELETE", path, "", 401)
	if got := send("GET", path, "", 200).Body.String(); got != "hello" {
		t.Errorf("read %q", got)
	}
	send("GET", path, "", 410)
}
