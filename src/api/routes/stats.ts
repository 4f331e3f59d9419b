import { z } from "zod";
import type { Core } from "../../service/core.ts";
import { report } from "../../stats/report.ts";
import { parseSince } from "../../stats/since.ts";
import { gatherReport } from "../../stats/stats.ts";
import type { Api } from "../api.ts";

const query = z.strictObject({
  since: z.string().max(64).default("30d").describe("Such as `12h`, `30d` or `2026-03-01`"),
});

export function statsRoutes(app: Api, core: Core): void {
  app.get(
    "/v1/stats",
    {
      config: { roles: ["operator"] },
      schema: {
        summary: "How reviewers answer, by tool and rule, with advice",
        querystring: query,
        response: { 200: report },
      },
    },
    (request) => gatherReport(core, parseSince(request.query.since, core.now())),
  );
}
