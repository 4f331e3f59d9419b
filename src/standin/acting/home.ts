import type { Ack, Delivery } from "../types.ts";
import { APP, TEAM } from "../workspace/defaults.ts";
import { directChannelId } from "../workspace/directory.ts";
import { wireView } from "../workspace/wire.ts";
import { type Actor, VERIFICATION_TOKEN } from "./actor.ts";

export function openHome({ workspace, courier, person }: Actor, delivery?: Delivery): Promise<Ack> {
  const home = workspace.views.home(person.id);
  const ts = workspace.messages.nextTs();
  const authorization = {
    enterprise_id: workspace.settings.enterpriseId ?? null,
    team_id: TEAM.id,
    user_id: APP.userId,
    is_bot: true,
    is_enterprise_install: false,
  };
  const payload = {
    type: "event_callback",
    token: VERIFICATION_TOKEN,
    team_id: TEAM.id,
    enterprise_id: workspace.settings.enterpriseId,
    api_app_id: APP.id,
    event_id: `Ev${ts.replace(".", "")}`,
    event_time: Math.floor(Number(ts)),
    authorizations: [authorization],
    event: {
      type: "app_home_opened",
      user: person.id,
      channel: directChannelId(person.id),
      tab: "home",
      event_ts: ts,
      view: home && wireView(workspace, home),
    },
  };
  return courier.deliverEvent(payload, delivery);
}
