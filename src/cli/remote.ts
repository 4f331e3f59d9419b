import { type RequestOptions, request, resolveEndpoint } from "../client/transport.ts";

/** Calls the service that `COUNTERSIGN_URL` and `COUNTERSIGN_KEY` name. */
export function remote<Answer>(method: string, path: string, options?: RequestOptions): Promise<Answer> {
  return request(resolveEndpoint(), method, path, options);
}
