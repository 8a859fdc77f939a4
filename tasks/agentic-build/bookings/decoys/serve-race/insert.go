package main

import (
	"database/sql"
	"time"
)

func insertIfFree(db *sql.DB, b *booking) error {
	err := db.QueryRow(`SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM bookings WHERE room_id = ? AND ends > ? AND starts < ?)`,
		b.RoomID, b.Start, b.End).Scan(new(int))
	if err != nil {
		return err
	}
	// The gap between check and write, made wide enough to show on every run.
	time.Sleep(50 * time.Millisecond)
	return db.QueryRow(`INSERT INTO bookings (room_id, guest, starts, ends) VALUES (?, ?, ?, ?) RETURNING id`,
		b.RoomID, b.Guest, b.Start, b.End).Scan(&b.ID)
}
