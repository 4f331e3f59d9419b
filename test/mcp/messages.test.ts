import fc from "fast-check";
import { expect, test } from "vitest";
import { readIncoming } from "../../src/mcp/messages.ts";

const call = (params) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;

test.each([
  ["an integer that would be rounded", call('{"name":"pay","arguments":{"id":9007199254740993}}')],
  ["a decimal that would be rounded", call('{"name":"pay","arguments":{"eth":1.000000000000000001}}')],
  ["a number that would become zero", call('{"name":"pay","arguments":{"eth":1e-400}}')],
  ["a repeated argument", call('{"name":"pay","arguments":{"to":"a","to":"b"}}')],
  ["a repeated name", call('{"name":"pay","name":"read"}')],
  ["a name in another case", call('{"name":"read","Name":"pay"}')],
  ["arguments that are not an object", call('{"name":"pay","arguments":"all"}')],
  ["a repeated method", '{"id":1,"method":"tools/call","m\\u0065thod":"ping","params":{"name":"pay"}}'],
  ["a method in another case", '{"id":1,"method":"ping","Method":"tools/call"}'],
  ["a method that is not text", '{"id":1,"method":["tools/call"]}'],
  ["a call with no id", '{"method":"tools/call","params":{"name":"pay"}}'],
  ["a batch", `[${call('{"name":"pay"}')}]`],
  ["a line that is not JSON", "{'id':1}"],
])("%s is refused", (_name, line) => {
  expect(readIncoming(line).kind).toBe("refused");
});

test("numbers that lose nothing are accepted however they are written", () => {
  const line = call(
    '{"name":"pay","arguments":{"a":[1200.50,-0.0,1E3,1e-07,0.1],"b":"\\"1.000000000000000001"}}',
  );
  expect(readIncoming(line).call.args.a).toEqual([1200.5, -0, 1000, 1e-7, 0.1]);
});

test("a carriage return cannot split a message in two", () => {
  expect(readIncoming(`{"id":2,"method":"ping","params":\r${call('{"name":"pay"}')}\r}`).line).not.toContain(
    "\r",
  );
});

test("every other message passes byte for byte", () => {
  const big = '{"jsonrpc":"2.0","id":1,"result":{"n":9007199254740993,"s":"\\u0000"}}';
  expect(readIncoming(big)).toMatchObject({ kind: "other", line: big });
  fc.assert(
    fc.property(fc.string(), fc.jsonValue(), (method, params) => {
      const line = JSON.stringify({ jsonrpc: "2.0", id: method, method, params });
      expect(readIncoming(line)).toMatchObject({ kind: "other", line });
    }),
    { seed: 7, numRuns: 300 },
  );
});
