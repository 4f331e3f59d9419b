// The Slack app, as manifest.json describes it.
import { readFileSync } from "node:fs";
import { Refusal } from "../errors.ts";

interface Manifest {
  features: { slash_commands: { url?: string }[] };
  oauth_config: { scopes: { bot: string[] } };
  settings: {
    socket_mode_enabled: boolean;
    interactivity: { request_url?: string };
    event_subscriptions: { request_url?: string };
  };
}

/** For Socket Mode or, given the service's public address, for HTTP. */
export function manifest(publicUrl?: string): Manifest {
  const app: Manifest = JSON.parse(readFileSync(new URL("../../manifest.json", import.meta.url), "utf8"));
  if (publicUrl === undefined) return app;
  const url = eventsUrl(publicUrl);
  app.settings.socket_mode_enabled = false;
  app.settings.interactivity.request_url = url;
  app.settings.event_subscriptions.request_url = url;
  for (const command of app.features.slash_commands) command.url = url;
  return app;
}

function eventsUrl(publicUrl: string): string {
  if (!/^https:\/\//i.test(publicUrl) || !URL.canParse(publicUrl)) {
    throw new Refusal(
      "invalid",
      "Slack needs a public HTTPS address, such as https://countersign.example.com",
    );
  }
  const url = new URL(publicUrl);
  url.pathname = `${url.pathname.replace(/(\/slack\/events)?\/?$/, "")}/slack/events`;
  return url.href;
}

export function createAppLink(publicUrl?: string): string {
  const json = encodeURIComponent(JSON.stringify(manifest(publicUrl)));
  // Terminals end a link at these, which encodeURIComponent leaves alone.
  const whole = json.replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);
  return `https://api.slack.com/apps?new_app=1&manifest_json=${whole}`;
}
