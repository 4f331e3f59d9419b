import { createGuard } from "../guard/guard.ts";
import { DEFAULT_GUARD } from "../guard/types.ts";
import type { Keyring } from "./keyring.ts";

// Only secrets: an agent may mask email addresses, but a user's has to be comparable with a reviewer's.
const secrets = createGuard(DEFAULT_GUARD, () => "");

/** An id as it is stored. One that holds a secret becomes its mask and a hash, so it still names one thing. */
export function storableId(keyring: Keyring, id: string): string | Promise<string> {
  if (!secrets.mayMask(id)) return id;
  return secrets
    .mask(id)
    .then((masked) => (masked === id ? id : `${masked}#${keyring.hash(id).slice(0, 16)}`));
}
