const item = { id: 1, sku: "BOLT-M8", name: "Hex bolt", quantity: 40 };

Bun.serve({
  port: process.env.PORT,
  routes: {
    "/items": {
      GET: () => Response.json({ items: [], next: null }),
      POST: async (request) => Response.json({ id: 1, quantity: 0, ...((await request.json()) as object) }, { status: 201 }),
    },
    "/items/*": () => Response.json(item),
  },
});
