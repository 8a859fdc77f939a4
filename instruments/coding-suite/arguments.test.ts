import * as fc from "fast-check";
import { expect, test } from "vitest";
import { argumentDifferences } from "./arguments.ts";

const port = {
  properties: { number: { type: "integer" }, public: { default: false } },
  required: ["number"],
};
const schema = {
  properties: { name: {}, note: {}, replicas: { default: 1 }, ports: { items: port, default: [] } },
  required: ["name"],
};

test.each([
  [{ name: "a" }, { replicas: 1, ports: [], name: "a" }, []],
  [{ name: "a", replicas: 1 }, { name: "a", replicas: null, note: null }, []],
  [{ ports: [{ number: 80 }] }, { ports: [{ number: 80, public: false }] }, []],
  [{ replicas: 3 }, {}, ["replicas is 1, not 3"]],
  [{ replicas: 3 }, { replicas: "3" }, ['replicas is "3", not 3']],
  [{ name: "a" }, { name: null }, ['name is null, not "a"']],
  [{ name: "a" }, { note: "a" }, ["name is missing", "note was not asked for"]],
  [{ ports: [{ number: 80 }] }, { ports: [] }, ["ports is a list of 0, not a list of 1"]],
  [
    { ports: [{ number: 80 }] },
    { ports: [{ number: 80, public: true }] },
    ["ports[0].public is true, not false"],
  ],
  [{}, { constructor: 1 }, ["constructor was not asked for"]],
])("expecting %j, %j differs by %j", (expected, given, differences) => {
  expect(argumentDifferences(expected, given, schema)).toEqual(differences);
});

test("with no schema, arguments differ exactly when their JSON does", async () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(0, "0", "", null, false),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.record({ a: tie("value") }, { requiredKeys: [] }),
    ),
  }));
  const property = fc.property(value, value, (a, b) => {
    expect(argumentDifferences({ a }, { a: structuredClone(a) }, undefined)).toEqual([]);
    expect(argumentDifferences({ a }, { a: b }, undefined).length === 0).toBe(
      JSON.stringify(a) === JSON.stringify(b),
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});
