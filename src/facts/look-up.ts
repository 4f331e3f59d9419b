import { Refusal } from "../errors.ts";
import { parseJson } from "../json/parse.ts";
import type { Json, JsonObject } from "../json/value.ts";
import type { Scope } from "../policy/cel/expression.ts";
import type { Lookup, Tool } from "../policy/types.ts";
import { headersFor, LookupFailure, urlFor } from "./request.ts";

export type LookedUp = { ok: true; facts: JsonObject } | { ok: false; reason: string };

/** Fetches the tool's facts, all at once. A failure's reason holds no value, URL or header. */
export async function lookUpFacts(
  tool: Tool,
  call: { agent: string; user: string | undefined; args: JsonObject },
): Promise<LookedUp> {
  const { agent, user, args } = call;
  const scope: Scope = { agent, user, args, tool: tool.name, facts: {}, now: undefined };
  const facts: JsonObject = {};
  for (const answer of await Promise.all(tool.lookups.map((lookup) => lookUp(lookup, scope)))) {
    if (!answer.ok) return answer;
    Object.assign(facts, answer.facts);
  }
  return { ok: true, facts };
}

async function lookUp(lookup: Lookup, scope: Scope): Promise<LookedUp> {
  // One deadline covers connecting, the headers and the whole body.
  const signal = AbortSignal.timeout(lookup.timeoutMs);
  try {
    const response = await fetch(urlFor(lookup, scope), {
      headers: headersFor(lookup),
      redirect: "manual",
      signal,
    });
    return { ok: true, facts: { [lookup.name]: parseAnswer(await readBody(response, lookup.maxBytes)) } };
  } catch (error) {
    let cause = "the endpoint could not be reached";
    if (error instanceof LookupFailure) cause = error.message;
    else if (signal.aborted) cause = `no answer within ${lookup.timeoutMs} ms`;
    return { ok: false, reason: `facts.${lookup.name} could not be looked up: ${cause}` };
  }
}

async function readBody(response: Response, maxBytes: number): Promise<Buffer> {
  if (response.status !== 200) {
    await response.body?.cancel();
    const isRedirect = response.status >= 300 && response.status < 400;
    throw new LookupFailure(
      `the endpoint answered ${response.status}${isRedirect ? ", and redirects are not followed" : ""}`,
    );
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new LookupFailure(`the answer is larger than ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function parseAnswer(body: Buffer): Json {
  let answer: Json;
  try {
    answer = parseJson(new TextDecoder("utf-8", { fatal: true }).decode(body));
  } catch (error) {
    throw new LookupFailure(
      `the answer cannot be read${error instanceof Refusal ? `. ${error.message}` : " as UTF-8"}`,
    );
  }
  if (answer === null) throw new LookupFailure("the answer is null");
  return answer;
}
