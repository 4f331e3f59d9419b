import swagger from "@fastify/swagger";
import { jsonSchemaTransform } from "fastify-type-provider-zod";
import { z } from "zod";
import { VERSION } from "../version.ts";
import type { Api } from "./api.ts";
import { problem } from "./contract.ts";

const text = { description: "Text", content: { "text/*": { schema: z.string() } } };
const problems = {
  description: "An RFC 9457 problem",
  content: { "application/problem+json": { schema: problem } },
};

/** Serves `/openapi.json`, generated from the schemas of the routes that are added after this. */
export async function describeApi(app: Api): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Countersign", version: VERSION },
      components: { securitySchemes: { key: { type: "http", scheme: "bearer" } } },
      security: [{ key: [] }],
    },
    transform(route) {
      if (!route.url.startsWith("/v1/") && !route.schema?.summary)
        return { url: route.url, schema: { hide: true } };
      const { response = { 200: text } } = (route.schema ?? {}) as { response?: object };
      const roles = route.route.config?.roles;
      const description = roles && `Needs the key of an ${roles.join(" or an ")}.`;
      return jsonSchemaTransform({
        ...route,
        schema: { description, ...route.schema, response: { ...response, default: problems } },
      });
    },
  });
  app.get("/openapi.json", async () => app.swagger());
}
