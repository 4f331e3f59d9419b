import { KEYS } from "./shop.ts";

/** Plain HTTP to one replica. Each method resolves to the answer's JSON, whatever its status. */
export function apiAt(url) {
  /** `key` is a name in KEYS, a key itself, or null. A string or Buffer `body` goes as it is. */
  async function http(method, path, { key = "support", body, headers, signal } = {}) {
    const raw = typeof body === "string" || Buffer.isBuffer(body);
    const response = await fetch(url + path, {
      method,
      signal,
      headers: {
        ...(key && { authorization: `Bearer ${KEYS[key] ?? key}` }),
        ...(body && { "content-type": "application/json" }),
        ...headers,
      },
      body: raw ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const json = /[/+]json(;|$)/.test(response.headers.get("content-type")) ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, text, body: json };
  }
  const json = async (method, path, options) => (await http(method, path, options)).body;

  return {
    url,
    http,
    decide: (body, { wait, ...options } = {}) =>
      json("POST", `/v1/decisions${wait ? `?wait=${wait}` : ""}`, { ...options, body }),
    record: (id, key = "omar") => json("GET", `/v1/decisions/${id}`, { key }),
    result: (id, body, key) => json("POST", `/v1/decisions/${id}/result`, { key, body }),
    cancel: (id, key) => json("POST", `/v1/decisions/${id}/cancel`, { key }),
    step: (runId, body, key) => json("POST", `/v1/runs/${encodeURIComponent(runId)}/steps`, { key, body }),
    review: (id, body = { action: "approve" }, key = "meera") =>
      json("POST", `/v1/decisions/${id}/review`, { key, body }),
    kill: (scope, target, rest) =>
      json("POST", "/v1/kills", { key: "omar", body: { scope, target, reason: "a test", ...rest } }),
    resume: (id) => json("DELETE", `/v1/kills/${id}`, { key: "omar" }),
    /** The first 1,000 entries, of one run or of all. */
    async audit(runId) {
      const filter = runId ? `&run_id=${encodeURIComponent(runId)}` : "";
      return (await json("GET", `/v1/audit?limit=1000${filter}`, { key: "omar" })).entries;
    },
  };
}
