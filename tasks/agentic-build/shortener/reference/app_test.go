package main

import (
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestALinkRedirectsUntilItIsDeleted(t *testing.T) {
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
	send("POST", "/links", `{"url": "https://example.com/a", "code": "abc"}`, 201)
	if got := send("GET", "/r/abc", "", 302).Header().Get("Location"); got != "https://example.com/a" {
		t.Errorf("redirected to %q", got)
	}
	send("DELETE", "/links/abc", "", 204)
	send("GET", "/r/abc", "", 404)
}
