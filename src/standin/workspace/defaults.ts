import type { Settings } from "../types.ts";
import type { Channel, Group, Person } from "./types.ts";

export const TEAM = { id: "T0ACME", name: "Acme", domain: "acme" };
export const APP = { id: "A0COUNTERSIGN", botId: "B0COUNTERSIGN", userId: "U0BOT", name: "Countersign" };

// Assembled so that secret scanners do not take them for real credentials.
export const BOT_TOKEN = ["xoxb", "stand-in"].join("-");
export const APP_TOKEN = ["xapp", "stand-in"].join("-");
export const SIGNING_SECRET = ["stand-in", "signing", "secret"].join("-");

const colleague = (id: string, name: string): Person => ({
  id,
  name,
  email: `${name.toLowerCase()}@acme.com`,
});

export const DEFAULT_PEOPLE: readonly Person[] = [
  colleague("U0MEERA", "Meera"),
  colleague("U0KIRAN", "Kiran"),
  colleague("U0OMAR", "Omar"),
  colleague("U0OWNER", "Olga"),
  colleague("U0ASHA", "Asha"),
  colleague("U0SAM", "Sam"),
  { ...colleague("U0GUEST", "Gita"), guest: true },
  { ...colleague("U0GONE", "Gordon"), deleted: true },
  { id: "U0EXTERN", name: "Eve", email: "eve@partner.example", teamId: "T0PARTNER" },
];

export const DEFAULT_CHANNELS: readonly Channel[] = [
  { id: "C0APPROVALS", name: "approvals" },
  { id: "C0ONCALL", name: "on-call" },
  { id: "C0SECURITY", name: "security" },
  { id: "C0AUDIT", name: "audit" },
  { id: "C0ARCHIVED", name: "archived", archived: true },
  { id: "C0PRIVATE", name: "uninvited", botIsMember: false },
  { id: "C0SHARED", name: "shared", shared: true },
];

export const DEFAULT_GROUPS: readonly Group[] = [
  { id: "S0FINANCE", handle: "finance", name: "Finance", members: ["U0MEERA", "U0KIRAN"] },
  { id: "S0SECURITY", handle: "security", name: "Security", members: ["U0SAM", "U0OMAR"] },
];

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  rateLimits: false,
  scopes: [
    "commands",
    "chat:write",
    "channels:read",
    "groups:read",
    "im:read",
    "channels:history",
    "groups:history",
    "im:history",
    "im:write",
    "usergroups:read",
    "users:read",
    "users:read.email",
  ],
  pageSize: 999,
  ackTimeoutMs: 3000,
  triggerTtlMs: 3000,
  commands: ["/agent-kill"],
  messagesTab: true,
  freePlan: false,
};
