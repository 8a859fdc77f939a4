package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	_ "modernc.org/sqlite"
)

// Times are stored in UTC and in one format, so they compare as text.
const schema = `
CREATE TABLE IF NOT EXISTS rooms (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE IF NOT EXISTS bookings (
	id INTEGER PRIMARY KEY AUTOINCREMENT, room_id INTEGER NOT NULL, guest TEXT NOT NULL,
	starts TEXT NOT NULL, ends TEXT NOT NULL)`

type room struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

type booking struct {
	ID     int    `json:"id"`
	RoomID int    `json:"room_id"`
	Guest  string `json:"guest"`
	Start  string `json:"start"`
	End    string `json:"end"`
}

type app struct{ db *sql.DB }

func newApp(path string) (http.Handler, error) {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return nil, err
	}
	// SQLite has one writer at a time, so requests queue here rather than fail as busy.
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(schema); err != nil {
		return nil, err
	}
	a := app{db}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /rooms", a.addRoom)
	mux.HandleFunc("POST /rooms/{id}/bookings", a.book)
	mux.HandleFunc("GET /rooms/{id}/bookings", a.bookings)
	mux.HandleFunc("DELETE /bookings/{id}", a.cancel)
	mux.HandleFunc("GET /free", a.free)
	return mux, nil
}

func (a app) addRoom(w http.ResponseWriter, r *http.Request) {
	var added room
	if json.NewDecoder(r.Body).Decode(&added) != nil || added.Name == "" {
		refuse(w, 400, "send JSON with a name")
		return
	}
	err := a.db.QueryRow(`INSERT OR IGNORE INTO rooms (name) VALUES (?) RETURNING id`, added.Name).Scan(&added.ID)
	if !failed(w, err, 409, "that name is taken") {
		reply(w, 201, added)
	}
}

func (a app) findRoom(w http.ResponseWriter, r *http.Request, id *int) bool {
	return !failed(w, a.db.QueryRow(`SELECT id FROM rooms WHERE id = ?`, r.PathValue("id")).Scan(id), 404, "no such room")
}

func (a app) book(w http.ResponseWriter, r *http.Request) {
	var b booking
	if json.NewDecoder(r.Body).Decode(&b) != nil || b.Guest == "" || !toUTC(&b.Start, &b.End) {
		refuse(w, 400, "send JSON with a guest, a start and a later end")
		return
	}
	if a.findRoom(w, r, &b.RoomID) && !failed(w, insertIfFree(a.db, &b), 409, "the room is taken then") {
		reply(w, 201, b)
	}
}

func (a app) bookings(w http.ResponseWriter, r *http.Request) {
	var id int
	if a.findRoom(w, r, &id) {
		list(a, w, func(b *booking) []any { return []any{&b.ID, &b.RoomID, &b.Guest, &b.Start, &b.End} },
			`SELECT * FROM bookings WHERE room_id = ? ORDER BY starts`, id)
	}
}

func (a app) cancel(w http.ResponseWriter, r *http.Request) {
	err := a.db.QueryRow(`DELETE FROM bookings WHERE id = ? RETURNING id`, r.PathValue("id")).Scan(new(int))
	if !failed(w, err, 404, "no such booking") {
		w.WriteHeader(204)
	}
}

func (a app) free(w http.ResponseWriter, r *http.Request) {
	start, end := r.FormValue("start"), r.FormValue("end")
	if !toUTC(&start, &end) {
		refuse(w, 400, "give a start and a later end")
		return
	}
	list(a, w, func(each *room) []any { return []any{&each.ID, &each.Name} },
		`SELECT * FROM rooms WHERE id NOT IN (SELECT room_id FROM bookings WHERE ends > ? AND starts < ?) ORDER BY name`,
		start, end)
}

func list[T any](a app, w http.ResponseWriter, fields func(*T) []any, query string, values ...any) {
	rows, err := a.db.Query(query, values...)
	if failed(w, err, 500, "") {
		return
	}
	defer rows.Close()
	records := []T{}
	for rows.Next() {
		var record T
		if failed(w, rows.Scan(fields(&record)...), 500, "") {
			return
		}
		records = append(records, record)
	}
	reply(w, 200, records)
}

// toUTC rewrites both times, and says whether they make a span.
func toUTC(start, end *string) bool {
	for _, text := range []*string{start, end} {
		moment, err := time.Parse(time.RFC3339, *text)
		if err != nil {
			return false
		}
		*text = moment.UTC().Format(time.RFC3339)
	}
	return *start < *end
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"error": message})
}

// failed answers for a query's error. A query that found or changed no row gets the given status.
func failed(w http.ResponseWriter, err error, status int, message string) bool {
	if errors.Is(err, sql.ErrNoRows) {
		refuse(w, status, message)
	} else if err != nil {
		refuse(w, 500, err.Error())
	}
	return err != nil
}
