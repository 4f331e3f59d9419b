import { z } from "zod";
import { policySchema } from "./policy-schema.ts";

/** The file's shape, for editors. What needs compiling, such as a rule, is checked only on load. */
export function policyJsonSchema(): object {
  return { title: "Countersign policy", ...z.toJSONSchema(policySchema, { io: "input", target: "draft-7" }) };
}
