import type { Actor } from "../audit/entry.ts";
import { Refusal } from "../errors.ts";
import { hashKey } from "../policy/keys.ts";
import type { Agent, Policy, Principal } from "../policy/types.ts";

const OPERATOR_REQUESTS_PER_SECOND = 10_000;

type Gate = (authorization: string | undefined, roles: readonly Principal["role"][]) => Principal;
type Window = { second: number; count: number };

/** The headers that each policy has accepted, so that a key is hashed once and not on every request. */
const accepted = new WeakMap<Policy, Map<string, Principal>>();

export function principalOf(policy: Policy, authorization = ""): Principal {
  const known = accepted.get(policy)?.get(authorization);
  if (known) return known;
  const key = /^bearer +(\S+)$/i.exec(authorization)?.[1];
  if (!key) throw new Refusal("unauthenticated", "Send the key as Authorization: Bearer KEY.");
  const principal = policy.keys.get(hashKey(key));
  if (!principal) throw new Refusal("unauthenticated", "The policy has no agent or operator with this key.");
  // In its usual spelling only, of which a key has one.
  accepted.set(policy, (accepted.get(policy) ?? new Map()).set(`Bearer ${key}`, principal));
  return principal;
}

export function agentOf(policy: Policy, { role, name }: Principal): Agent {
  const agent = role === "agent" ? policy.agents.get(name) : undefined;
  if (!agent) throw new Refusal("unauthenticated", "The policy no longer has this agent.");
  return agent;
}

export function actorOf({ role, name }: Principal): Actor {
  return { id: `${role}:${name}`, name };
}

/** Checks a request's key, role and rate before its body is read. Rates are counted on each replica. */
export function createGate(policy: () => Policy, now: () => number): Gate {
  const seconds: Record<Principal["role"], Map<string, Window>> = { agent: new Map(), operator: new Map() };

  function count({ role, name }: Principal): void {
    const second = Math.floor(now() / 1000);
    let window = seconds[role].get(name);
    if (window?.second !== second) {
      window = { second, count: 0 };
      seconds[role].set(name, window);
    }
    window.count += 1;
    const most =
      (role === "agent" && policy().agents.get(name)?.requestsPerSecond) || OPERATOR_REQUESTS_PER_SECOND;
    if (window.count > most)
      throw new Refusal("rate_limited", `This ${role} may send ${most} requests a second.`);
  }

  return (authorization, roles) => {
    const principal = principalOf(policy(), authorization);
    if (!roles.includes(principal.role)) {
      throw new Refusal(
        "forbidden",
        `This needs an ${roles.join("'s or an ")}'s key, and that is an ${principal.role}'s.`,
      );
    }
    count(principal);
    return principal;
  };
}
