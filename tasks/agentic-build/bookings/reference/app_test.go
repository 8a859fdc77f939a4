package main

import (
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestBookingsMayTouchButNotOverlap(t *testing.T) {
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
	book := func(start, end string, status int) {
		t.Helper()
		send("POST", "/rooms/1/bookings", `{"guest": "Ada", "start": "2031-05-01T`+start+`", "end": "2031-05-01T`+end+`"}`, status)
	}
	send("POST", "/rooms", `{"name": "Library"}`, 201)
	book("09:00:00Z", "10:00:00Z", 201)
	book("11:30:00+02:00", "12:30:00+02:00", 409)
	book("10:00:00Z", "11:00:00Z", 201)
}
