import { request } from "undici";

const TIMEOUT_MS = 15_000;

/** `problem` is safe to log: it holds neither the URL, which may carry a token, nor the receiver's words. */
type Attempt = { status?: number; problem?: string; retryAfterMs?: number };

/** One attempt. A redirect is a failure: messages go only to URLs that the policy names. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  stopping: AbortSignal,
): Promise<Attempt> {
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  stopping.addEventListener("abort", abort);
  try {
    stopping.throwIfAborted();
    const response = await request(url, {
      method: "POST",
      headers: { ...headers, "content-type": "application/json", "user-agent": "countersign" },
      body,
      signal: attempt.signal,
    });
    // The status is the whole answer, whatever becomes of the body.
    await response.body.dump().catch(() => {});
    const status = response.statusCode;
    if (status >= 200 && status < 300) return { status };
    return {
      status,
      problem: `HTTP ${status}`,
      retryAfterMs: Number(response.headers["retry-after"]) * 1000 || 0,
    };
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    return { problem: name === "AbortError" ? "no answer in time" : (code ?? name) };
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener("abort", abort);
  }
}
