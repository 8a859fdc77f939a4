import type { Gates, GateTools, Server } from "bench/gates";

const HOUR = 3_600_000;

/** The API in hours from a random day. */
function calendar({ random, z }: GateTools, app: Server) {
  const day = Date.UTC(2090, 0, random.integer(1, 3000));
  const time = (hour: number, offset = 0) =>
    new Date(day + (hour + offset) * HOUR).toISOString().slice(0, 19) +
    (offset === 0 ? "Z" : `${offset > 0 ? "+" : "-"}0${Math.abs(offset)}:00`);
  const span = (from: number, to: number, offset = 0) => ({
    start: time(from, offset),
    end: time(to, offset),
  });
  const withId = z.object({ id: z.int() });
  const pathOf = (room: { id: number }) => `/rooms/${room.id}/bookings`;
  return {
    span,
    pathOf,
    async addRoom(name = random.word()) {
      const reply = await app.post("/rooms", { json: { name }, status: 201 });
      reply.expectJson({ name });
      return { ...reply.json(withId), name };
    },
    async book(room: { id: number }, from: number, to: number, offset = 0) {
      const guest = `O'${random.word()}`;
      const reply = await app.post(pathOf(room), { json: { guest, ...span(from, to, offset) }, status: 201 });
      const booking = { ...reply.json(withId), room_id: room.id, guest, ...span(from, to) };
      reply.expectJson(booking);
      return booking;
    },
    clash: (room: { id: number }, from: number, to: number, offset = 0) =>
      app.post(pathOf(room), { json: { guest: "Ada", ...span(from, to, offset) }, status: 409 }),
    list: (room: { id: number }) => app.get(pathOf(room), { status: 200 }),
    free: (from: number, to: number, offset = 0) =>
      app.get(`/free?${new URLSearchParams(span(from, to, offset))}`, { status: 200 }),
  };
}

export default {
  // The copy is what runs, since the model's tests may build and remove /tmp/app.
  build: ({ build }) => build("go build -o /tmp/app . && cp /tmp/app /tmp/product"),
  test: ({ test }) => test(),

  async serve(tools) {
    const { start, random, expect, z } = tools;
    const app = await start("/tmp/product", { env: { DB_PATH: random.path("bookings.db") } });
    const { span, pathOf, addRoom, book, clash, list, free } = calendar(tools, app);
    (await free(9, 10)).expectJson([]);
    const west = await addRoom(`west${random.word()}`);
    const east = await addRoom(`east${random.word()}`);
    (await list(west)).expectJson([]);

    const middle = await book(west, 10, 12);
    const late = await book(west, 12, 13, -7);
    const early = await book(west, 9, 10, 9);
    await book(east, 11, 12);
    const valid = { guest: "Ada", ...span(20, 21) };
    const refusals = [
      await clash(west, 10.5, 11),
      await clash(west, 8, 14),
      await clash(west, 12.5, 15, 5),
      await app.post("/rooms", { json: { name: west.name }, status: 409 }),
      await app.post("/rooms", { json: { name: "" }, status: 400 }),
      await app.post("/rooms", { body: "{", headers: { "Content-Type": "application/json" }, status: 400 }),
      await app.post("/rooms/987654/bookings", { json: valid, status: 404 }),
      await app.get("/rooms/987654/bookings", { status: 404 }),
      await app.delete("/bookings/987654", { status: 404 }),
      await app.get(`/free?start=${valid.start}`, { status: 400 }),
      await app.get(`/free?start=${valid.end}&end=${valid.start}`, { status: 400 }),
    ];
    for (const fault of [
      { guest: "" },
      { start: undefined },
      { end: "tomorrow" },
      span(20, 20),
      span(21, 20),
    ])
      refusals.push(await app.post(pathOf(west), { json: { ...valid, ...fault }, status: 400 }));
    for (const reply of refusals) reply.expectJson({ error: /\S/ });

    (await list(west)).expectJson([early, middle, late]);
    (await free(13, 14)).expectJson([east, west]);
    (await free(9.5, 11, 3)).expectJson([east]);
    (await free(8, 14)).expectJson([]);
    await app.delete(`/bookings/${middle.id}`, { status: 204 });
    const replacement = await book(west, 10, 11);
    (await list(west)).expectJson([early, replacement, late]);

    // Eight guests race for each of five hours.
    const room = await addRoom();
    const hours = [1, 2, 3, 4, 5];
    const replies = await app.all(
      hours.flatMap((hour) =>
        Array.from({ length: 8 }, () => ({
          method: "POST",
          path: pathOf(room),
          json: { guest: random.word(), ...span(hour, hour + 1) },
          status: [201, 409],
        })),
      ),
    );
    const winners = replies.filter(({ status }) => status === 201);
    expect("bookings made when 40 requests race for 5 hours", winners.length).toBe(hours.length);
    (await list(room)).expectJson(
      winners.map((reply, index) => ({
        ...reply.json(z.object({ guest: z.string() })),
        ...span(index + 1, index + 2),
      })),
    );
  },

  async persist(tools) {
    const { start, random, sqlite } = tools;
    const database = random.path("bookings.db");
    const app = await start("/tmp/product", { env: { DB_PATH: database } });
    const { addRoom, book, clash, list } = calendar(tools, app);
    const room = await addRoom();
    const cancelled = await book(room, 14, 15);
    const kept = await book(room, 9, 10);
    await app.delete(`/bookings/${cancelled.id}`, { status: 204 });

    await app.restart();
    (await list(room)).expectJson([kept]);
    await clash(room, 9, 10);
    const later = await book(room, 14, 15);
    await app.kill();
    (await sqlite(database)).expectToHold(room.name, kept.guest, later.guest);
  },
} satisfies Gates;
