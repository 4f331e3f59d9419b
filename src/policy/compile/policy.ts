import { hash } from "node:crypto";
import { DEFAULT_GUARD } from "../../guard/types.ts";
import { isObject, type Json } from "../../json/value.ts";
import { toUnits } from "../amounts.ts";
import type { Place } from "../file/place.ts";
import { type PolicyFile, WEEKDAYS } from "../file/policy-schema.ts";
import { suggest } from "../near.ts";
import type { Policy } from "../types.ts";
import { compileAgent, compileGuard, compileKeys } from "./agents.ts";
import { addLimits } from "./limits.ts";
import { compileOnCall, compileReviews } from "./reviews.ts";
import { compileTool } from "./tools.ts";

export function compilePolicy(file: PolicyFile, written: Json, place: Place): Policy {
  const reviews = compileReviews(file, place.at("reviews"));
  const tools = byName(file.tools, (name, tool) => compileTool(name, tool, reviews, place.at("tools", name)));
  addLimits(file.limits, tools, reviews, place.at("limits"));
  const guard = compileGuard(DEFAULT_GUARD, file.guard, tools, place.at("guard"));
  const policy: Policy = {
    hash: hashContent(written),
    timeZone: checkTimeZone(file.time_zone, place.at("time_zone")),
    keys: compileKeys(file, place),
    agents: byName(file.agents, (name, agent) =>
      compileAgent(name, agent, guard, tools, place.at("agents", name)),
    ),
    operators: byName(file.operators, (name, { slack_user, email }) => ({
      name,
      slackUser: slack_user ?? null,
      email: email ?? null,
    })),
    onCall: compileOnCall(file.on_call, place.at("on_call")),
    reviews,
    tools,
    // Dollars a million tokens, in millionths, are 10^-12 dollars a token.
    models: byName(file.models, (_name, price) => ({
      input: toUnits(price.input_usd_per_million, 6),
      output: toUnits(price.output_usd_per_million, 6),
    })),
    guard,
    webhooks: Object.entries(file.webhooks).map(([name, { url, secret_env, events }]) => ({
      name,
      url,
      secretEnv: secret_env,
      events,
    })),
    audit: {
      checkpointEveryMs: file.audit.checkpoint_every,
      channel: file.audit.channel ?? file.on_call?.channel ?? null,
      retentionMs: file.audit.retention ?? null,
    },
    digest: file.digest
      ? { channel: file.digest.channel, weekday: WEEKDAYS.indexOf(file.digest.day), hour: file.digest.hour }
      : null,
    warnings: [...place.report.warnings],
  };
  place.report.throwIfFailed();
  return policy;
}

function byName<From, To>(
  files: Record<string, From>,
  compile: (name: string, file: From) => To,
): Map<string, To> {
  return new Map(Object.entries(files).map(([name, file]) => [name, compile(name, file)]));
}

/** Comments, layout, line endings and the order of keys do not change it. */
function hashContent(written: Json): string {
  const sorted = JSON.stringify(written, (_key, value) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
  return `sha256:${hash("sha256", sorted).slice(0, 16)}`;
}

function checkTimeZone(name: string, place: Place): string {
  try {
    const { timeZone } = new Intl.DateTimeFormat("en-US", { timeZone: name }).resolvedOptions();
    // Intl also takes offsets and abbreviations such as IST, which mean different zones to different programs.
    if (timeZone === "UTC") return timeZone;
    if (name.includes("/")) return name;
  } catch {
    // Reported below.
  }
  place.fail(
    `${name} is not a time zone`,
    suggest(name, Intl.supportedValuesOf("timeZone")) ?? "use an IANA name such as Asia/Kolkata",
  );
  return "UTC";
}
