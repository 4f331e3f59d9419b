import { createHmac, randomBytes } from "node:crypto";
import { createGuard } from "../guard.ts";
import { DEFAULT_GUARD, ENTITIES, type Guard, type GuardOptions } from "../types.ts";

const PROCESS_KEY = randomBytes(32);

function checkOption(name: string, value: unknown): void {
  if (!Object.hasOwn(DEFAULT_GUARD, name)) {
    throw new TypeError(
      `Unknown guard option "${name}". The options are ${Object.keys(DEFAULT_GUARD).join(", ")}`,
    );
  }
  const usual = DEFAULT_GUARD[name as keyof GuardOptions];
  if (name === "action" && value !== "block" && value !== "log") {
    throw new TypeError('The guard option action must be "block" or "log"');
  }
  if (typeof usual === "boolean" && typeof value !== "boolean") {
    throw new TypeError(`The guard option ${name} must be true or false`);
  }
  if (!Array.isArray(usual)) return;
  if (!Array.isArray(value)) throw new TypeError(`The guard option ${name} must be a list`);
  const unknown = name.endsWith("entities") ? value.filter((entity) => !ENTITIES.includes(entity)) : [];
  if (unknown.length > 0) {
    throw new TypeError(`Unknown entity "${unknown[0]}" in ${name}. The entities are ${ENTITIES.join(", ")}`);
  }
}

/** A guard for an agent's own process. A misspelt option throws, since it would switch a check off unseen. */
export function localGuard(
  options: Partial<GuardOptions>,
  hashKey: string | Uint8Array = PROCESS_KEY,
): Guard {
  if (hashKey.length === 0) throw new TypeError("hashKey is empty. Leave it out to use a random key");
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) checkOption(name, value);
  return createGuard({ ...DEFAULT_GUARD, ...Object.fromEntries(given) }, (text) =>
    createHmac("sha256", hashKey).update(text).digest("hex"),
  );
}
