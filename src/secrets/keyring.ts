import {
  createCipheriv,
  createDecipheriv,
  createPrivateKey,
  hash,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from "node:crypto";
import { eq } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { Refusal } from "../errors.ts";
import { sealedKeys } from "./schema.ts";

export interface Keyring {
  /** 32 hex digits. The key outlives a change of secret, so stored hashes stay comparable. */
  hash(text: string): string;
  /** Ed25519, derived from the current secret. */
  signingKey: KeyObject;
}

const PKCS8_ED25519_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

function derive(secret: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync("sha256", secret, "countersign", purpose, 32));
}

function seal(key: string, secret: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", derive(secret, "seal"), nonce);
  const body = Buffer.concat([cipher.update(key), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64");
}

function unseal(sealed: string, secret: string): string | undefined {
  const bytes = Buffer.from(sealed, "base64");
  const cipher = createDecipheriv("aes-256-gcm", derive(secret, "seal"), bytes.subarray(0, 12));
  cipher.setAuthTag(bytes.subarray(12, 28));
  try {
    return Buffer.concat([cipher.update(bytes.subarray(28)), cipher.final()]).toString();
  } catch {
    return undefined;
  }
}

export function signingKeyOf(secret: string): KeyObject {
  const key = Buffer.concat([PKCS8_ED25519_PREFIX, derive(secret, "checkpoints")]);
  return createPrivateKey({ key, format: "der", type: "pkcs8" });
}

/** Opens the database's hash key, making it on first use and resealing it when the secret has changed. */
export async function openKeyring(orm: Orm, secret: string, previousSecret?: string): Promise<Keyring> {
  const named = eq(sealedKeys.name, "hash");
  const fresh = seal(randomBytes(32).toString("base64url"), secret);
  await orm.insert(sealedKeys).values({ name: "hash", sealed: fresh }).onConflictDoNothing();
  const [row] = await orm.select().from(sealedKeys).where(named);

  let key = row && unseal(row.sealed, secret);
  if (row && !key && previousSecret) {
    key = unseal(row.sealed, previousSecret);
    if (key)
      await orm
        .update(sealedKeys)
        .set({ sealed: seal(key, secret) })
        .where(named);
  }
  if (!key) {
    throw new Refusal(
      "invalid",
      "COUNTERSIGN_SECRET is not the one that this database was set up with. To change the secret, also set COUNTERSIGN_SECRET_PREVIOUS to the old one.",
    );
  }
  return {
    // A truncated SHA-256 cannot be extended, so a prefixed key is a sound MAC at a third of HMAC's cost.
    hash: (text) => hash("sha256", key + text, "hex").slice(0, 32),
    signingKey: signingKeyOf(secret),
  };
}
