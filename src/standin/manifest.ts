import { z } from "zod";
import { chars, list, report } from "./blocks/composition.ts";
import { describeProblem, problemsOf } from "./blocks/problems.ts";

const on = z.boolean().optional();
const httpsUrl = z.url({ protocol: /^https$/, error: "must be an https URL" }).optional();
const scopes = z.array(z.string().regex(/^[a-z_.]+(:[a-z_.]+)*$/, "must be a scope")).optional();

const features = z.strictObject({
  bot_user: z.strictObject({ display_name: chars(80), always_online: on }).optional(),
  app_home: z
    .strictObject({ home_tab_enabled: on, messages_tab_enabled: on, messages_tab_read_only_enabled: on })
    .optional(),
  slash_commands: list(
    z.strictObject({
      command: chars(32).regex(/^\/\S+$/, "must start with / and hold no space"),
      description: chars(2000),
      usage_hint: chars(1000, 0).optional(),
      should_escape: on,
      url: httpsUrl,
    }),
    50,
    0,
  ).optional(),
});

const settings = z.strictObject({
  interactivity: z.strictObject({ is_enabled: z.boolean(), request_url: httpsUrl }).optional(),
  event_subscriptions: z
    .strictObject({ bot_events: z.array(chars(255)).optional(), request_url: httpsUrl })
    .optional(),
  socket_mode_enabled: on,
  org_deploy_enabled: on,
  token_rotation_enabled: on,
});

const shape = z.strictObject({
  _metadata: z
    .strictObject({ major_version: z.int().optional(), minor_version: z.int().optional() })
    .optional(),
  display_information: z.strictObject({
    name: chars(35),
    description: chars(140).optional(),
    long_description: chars(4000, 175).optional(),
    background_color: z
      .string()
      .regex(/^#([0-9a-f]{3}){1,2}$/i, "must be a hex colour")
      .optional(),
  }),
  features: features.optional(),
  oauth_config: z
    .strictObject({
      scopes: z.strictObject({ bot: scopes, user: scopes }).optional(),
      redirect_urls: z.array(z.url()).optional(),
    })
    .optional(),
  settings: settings.optional(),
});

function checkAgreement(manifest: z.infer<typeof shape>, context: z.RefinementCtx): void {
  const botScopes = manifest.oauth_config?.scopes?.bot ?? [];
  const commands = manifest.features?.slash_commands ?? [];
  if (botScopes.length > 0 && !manifest.features?.bot_user) {
    report(context, "bot scopes need a bot_user", ["features"]);
  }
  if (commands.length > 0 && !botScopes.includes("commands")) {
    report(context, "slash commands need the commands scope", ["oauth_config", "scopes", "bot"]);
  }
  const { interactivity, event_subscriptions: events, socket_mode_enabled: socket } = manifest.settings ?? {};
  const checkUrl = (url: string | undefined, ...path: (string | number)[]): void => {
    if (socket && url) report(context, "Socket Mode takes no URL", path);
    if (!socket && !url) report(context, "a URL is required without Socket Mode", path);
  };
  for (const [index, { url }] of commands.entries())
    checkUrl(url, "features", "slash_commands", index, "url");
  if (interactivity?.is_enabled)
    checkUrl(interactivity.request_url, "settings", "interactivity", "request_url");
  if (events) checkUrl(events.request_url, "settings", "event_subscriptions", "request_url");
}

/** Why Slack would refuse an app manifest; empty if it would take it. */
export function validateManifest(manifest: unknown): string[] {
  return problemsOf(shape.superRefine(checkAgreement), manifest, "").map(describeProblem);
}
