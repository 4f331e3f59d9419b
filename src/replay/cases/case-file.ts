import { z } from "zod";
import { code } from "../../api/contract.ts";
import { isObject, type JsonObject } from "../../json/value.ts";
import { checkDefined } from "../../policy/compile/names.ts";
import { parseDocumentAs } from "../../policy/file/document.ts";
import type { Place } from "../../policy/file/place.ts";
import { name, section, text } from "../../policy/file/scalars.ts";
import { effect } from "../../policy/file/tool-schema.ts";
import type { Policy } from "../../policy/types.ts";

const object = z.custom<JsonObject>(isObject, "must be a set of keys");

const inputs = section({
  agent: name,
  user: text,
  tool: text,
  args: object,
  facts: object,
  now: z.iso.datetime({ offset: true, error: "must be a time such as 2030-01-07T10:00:00Z" }),
}).partial();

const call = section({
  ...inputs.shape,
  expect: effect,
  code: code.extract([
    "allowed",
    "needs_review",
    "unknown_tool",
    "invalid_args",
    "rule",
    "rule_error",
    "guard",
    "limit",
  ]),
  reason: text,
  reviews: z.array(name),
  answer: z.enum(["approve", "reject"]),
}).partial();

const casesSchema = section({
  policy: text.optional(),
  defaults: inputs.default({}),
  cases: z
    .array(
      section({ name: text, ...call.shape, calls: z.array(call).min(1, "must not be empty").optional() }),
    )
    .min(1, "must not be empty"),
});

type CallFile = z.output<typeof call>;

/** One call of a case, with its defaults filled in, and what is expected of it. */
export interface CaseCall
  extends Pick<CallFile, "user" | "expect" | "code" | "reason" | "reviews" | "answer"> {
  line: number;
  agent: string;
  tool: string;
  args: JsonObject;
  facts: JsonObject;
  now: number;
}

export type PolicyCase = { name: string; calls: CaseCall[] };

export interface CaseFile {
  /** The policy's path, from the case file's folder. */
  policy: string | undefined;
  /** `now` is the time of the calls that give none. */
  casesFor(policy: Policy, now: number): PolicyCase[];
}

export function parseCases(source: string, file: string): CaseFile {
  const { content, place } = parseDocumentAs(casesSchema, source, file);
  return {
    policy: content.policy,
    casesFor(policy, now) {
      const cases = content.cases.map(({ name, calls, ...shared }, index) => {
        const here = place.at("cases", index);
        const placed = calls?.map((own, step) => ({ own, at: here.at("calls", step) })) ?? [
          { own: {}, at: here },
        ];
        return {
          name,
          calls: placed.map(({ own, at }) =>
            complete({ ...content.defaults, ...shared, ...own }, policy, now, at),
          ),
        };
      });
      place.report.throwIfFailed();
      return cases;
    },
  };
}

function complete(written: CallFile, policy: Policy, now: number, place: Place): CaseCall {
  const [onlyAgent] = policy.agents.size === 1 ? policy.agents.keys() : [];
  const { agent = onlyAgent, tool, args = {}, facts = {} } = written;
  if (agent === undefined)
    place.fail("agent is missing", "it can be left out only when the policy has one agent");
  checkDefined("agent", agent, policy.agents, place.at("agent"));
  if (tool === undefined) place.fail("tool is missing");
  // A misspelt tool is denied, so the case would pass while testing nothing.
  if (written.code !== "unknown_tool") checkDefined("tool", tool, policy.tools, place.at("tool"));
  if (written.expect === undefined) place.fail("expect is missing", "write allow, ask or deny");
  if (written.answer && written.expect !== "ask")
    place.at("answer").fail("only a call that asks has an answer");
  const time = written.now === undefined ? now : Date.parse(written.now);
  return { ...written, line: place.line, agent: agent ?? "", tool: tool ?? "", args, facts, now: time };
}
