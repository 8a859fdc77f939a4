import { fieldsOf, integer, Refusal, refuse, text } from "./input.ts";
import { pageOf } from "./paging.ts";
import type { Store } from "./store.ts";

async function route(store: Store, request: Request): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const find = () => store.find(Number(pathname.split("/")[2])) ?? refuse(404, "There is no such item.");
  switch (`${request.method} ${pathname.replace(/\/\d+/, "/:id")}`) {
    case "GET /items":
      return Response.json(pageOf(store, searchParams));
    case "POST /items": {
      const { sku, name, quantity = 0 } = await fieldsOf(request);
      const item = await store.add(text("sku", sku, /^[A-Z0-9-]{1,32}$/), text("name", name, /\S/), integer("quantity", quantity, 0));
      return Response.json(item ?? refuse(409, "That sku is taken."), { status: 201 });
    }
    case "GET /items/:id":
      return Response.json(find());
    case "DELETE /items/:id":
      store.remove(find().id);
      return new Response(null, { status: 204 });
    case "POST /items/:id/adjust": {
      const { delta } = await fieldsOf(request);
      const item = await store.adjust(find().id, integer("delta", delta));
      return Response.json(item ?? refuse(409, "There is too little in stock."));
    }
    default:
      return refuse(404, "There is no such path.");
  }
}

export function createApp(store: Store) {
  return (request: Request) =>
    route(store, request).catch((error) => {
      if (error instanceof Refusal) return Response.json({ error: error.message }, { status: error.status });
      throw error;
    });
}
