import { buildSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { copyArguments } from "../../src/client/calls/arguments.ts";
import { parseEvents } from "../../src/client/halts/event-stream.ts";

const cycle = {};
cycle.self = cycle;

test.each([
  [{ amount: Number.NaN }, "args.amount"],
  [{ items: [{ id: 2 ** 53 }] }, "args.items[0].id"],
  [{ id: 1n }, "args.id"],
  [{ when: new Date(0) }, "args.when"],
  [{ to: new Map([["a", 1]]) }, "args.to"],
  [{ list: [undefined] }, "args.list[0]"],
  [cycle, "nested too deeply"],
  [["A100"], "plain object"],
])("arguments that JSON would change are refused (%#)", (args, cause) => {
  expect(() => copyArguments(args)).toThrow(cause);
});

test("whatever arguments are accepted cross the wire unchanged", () => {
  fc.assert(
    fc.property(fc.object({ withDate: true, withMap: true, maxKeys: 3, maxDepth: 2 }), (args) => {
      let copy: unknown;
      try {
        copy = copyArguments(args);
      } catch (error) {
        return error.kind === "invalid";
      }
      fc.pre(!fc.stringify(args).includes("-0"));
      expect(JSON.parse(JSON.stringify(copy))).toEqual(args);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("events are read the same however the stream is cut into chunks", async () => {
  const scenario = [
    fc.array(fc.string({ unit: "binary" })),
    fc.integer({ min: 1, max: 40 }),
    fc.constantFrom("\n", "\r\n"),
  ];
  await fc.assert(
    fc.asyncProperty(...scenario, async (reasons, size, newline) => {
      const events = reasons.map((reason, id) => ({ id: String(id), data: JSON.stringify({ reason }) }));
      const wire = events.flatMap(({ id, data }) => [
        ": beat",
        "",
        "event: kill",
        `id: ${id}`,
        `data: ${data}`,
        "",
      ]);
      const chunks = [...wire, 'data: {"cut off'].join(newline).match(new RegExp(`[^]{1,${size}}`, "g"));
      const read = [];
      for await (const event of parseEvents(chunks)) read.push(event);
      expect(read).toEqual(events);
    }),
    { seed: 7 },
  );
});

test.each(["client/index.ts", "hook/main.ts"])("%s imports no package and none of the server", (entry) => {
  const { metafile } = buildSync({
    entryPoints: [`src/${entry}`],
    bundle: true,
    platform: "node",
    // The hook loads the strict parser on demand.
    external: ["../mcp/*"],
    metafile: true,
    write: false,
  });
  const outside = Object.keys(metafile.inputs).filter((path) => !/^src\/(client|hook)\//.test(path));
  expect(outside).toEqual(["src/json/value.ts"]);
});
