import { hash, randomBytes } from "node:crypto";

/** A key holds 256 random bits, so a fast unsalted hash is enough to keep it out of the policy file. */
export function hashKey(key: string): string {
  return `sha256:${hash("sha256", key)}`;
}

export function generateKey(): { key: string; hash: string } {
  const key = `csk_${randomBytes(32).toString("base64url")}`;
  return { key, hash: hashKey(key) };
}
