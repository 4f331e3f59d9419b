import { createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import type { Head } from "../entry.ts";

/** The service's signed word that entry `seq` had this hash. */
export interface Checkpoint extends Head {
  /** `pruned` adds that the service removed the entries up to there, which an ordinary one must not imply. */
  kind: "checkpoint" | "pruned";
  at: number;
  /** The signer's Ed25519 public key in hex. It says who signed, not that they can be trusted. */
  key: string;
  token: string;
}

// Letters, digits and hyphens only: Slack turns colons into emoji, dots into links and underscores into italics.
const TOKEN = /((checkpoint|pruned)-v1-(\d{1,15})-(\d{1,15})-([0-9a-f]{64})-([0-9a-f]{64}))-([0-9a-f]{128})/g;

export function publicKeyOf(signingKey: KeyObject): string {
  return Buffer.from(signingKey.export({ format: "jwk" }).x ?? "", "base64url").toString("hex");
}

export function signCheckpoint(
  signingKey: KeyObject,
  kind: Checkpoint["kind"],
  head: Head,
  at: number,
): Checkpoint {
  const key = publicKeyOf(signingKey);
  const claim = `${kind}-v1-${head.seq}-${at}-${head.hash}-${key}`;
  const signature = sign(null, Buffer.from(claim), signingKey).toString("hex");
  return { kind, seq: head.seq, hash: head.hash, at, key, token: `${claim}-${signature}` };
}

/** Whatever starts like a checkpoint in pasted text, even where lines were wrapped. It may be cut short. */
export function findTokens(text: string): string[] {
  const candidates = new RegExp(`${TOKEN.source}|checkpoint-v1-[0-9-]*`, "g");
  return text.replace(/\s+/g, "").match(candidates) ?? [];
}

/** Undefined unless it is well formed and its signature fits the key that it names. */
export function openCheckpoint(token: string): Checkpoint | undefined {
  const [match] = token.matchAll(TOKEN);
  if (match?.[0] !== token) return undefined;
  const [, claim = "", kind, seq, at, hash = "", key = "", signature = ""] = match;
  const x = Buffer.from(key, "hex").toString("base64url");
  const publicKey = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" });
  if (!verify(null, Buffer.from(claim), publicKey, Buffer.from(signature, "hex"))) return undefined;
  return { kind: kind as Checkpoint["kind"], seq: Number(seq), hash, at: Number(at), key, token };
}

/** As the API and webhooks show it. */
export interface CheckpointView extends Head {
  at: string;
  public_key: string;
  checkpoint: string;
}

export function checkpointView({ seq, hash, at, key, token }: Checkpoint): CheckpointView {
  return { seq, hash, at: new Date(at).toISOString(), public_key: key, checkpoint: token };
}
