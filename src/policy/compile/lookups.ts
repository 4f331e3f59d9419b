import type { Declared } from "../cel/references.ts";
import { splitTemplate } from "../cel/template.ts";
import type { Place } from "../file/place.ts";
import type { LookupFile } from "../file/tool-schema.ts";
import type { Lookup } from "../types.ts";

// The origin must end before the first insert, so that no value can choose the host.
const URL_TEMPLATE = /^(https?:\/\/[^\s/?#{}@\\]+)((?:[/?][^#\\]*)?)$/;

export function compileLookup(name: string, file: LookupFile, tool: Declared, place: Place): Lookup {
  const [, origin = "", rest = ""] = URL_TEMPLATE.exec(file.url) ?? [];
  if (!URL.canParse(origin)) {
    place
      .at("url")
      .fail(
        "a look-up needs an http or https URL with a fixed host, and no password or #",
        "insert values only into the path or query",
      );
  }
  const target = splitTemplate(rest, tool, place.at("url"));
  if (
    target.some(
      (part) => typeof part !== "string" && (part.variables.has("facts") || part.variables.has("now")),
    )
  ) {
    place.at("url").fail("a look-up's URL can insert only args, user, agent and tool");
  }
  return { name, origin, target, headers: file.headers, timeoutMs: file.timeout, maxBytes: file.max_bytes };
}
