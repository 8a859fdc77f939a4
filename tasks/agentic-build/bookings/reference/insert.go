package main

import "database/sql"

// insertIfFree gives sql.ErrNoRows if the room is taken. It is one statement, so nothing can come between check and write.
func insertIfFree(db *sql.DB, b *booking) error {
	return db.QueryRow(`
		INSERT INTO bookings (room_id, guest, starts, ends) SELECT ?1, ?2, ?3, ?4
		WHERE NOT EXISTS (SELECT 1 FROM bookings WHERE room_id = ?1 AND ends > ?3 AND starts < ?4)
		RETURNING id`, b.RoomID, b.Guest, b.Start, b.End).Scan(&b.ID)
}
