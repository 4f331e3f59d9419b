import type { AddressInfo } from "node:net";
import type { Actor } from "./acting/actor.ts";
import { click } from "./acting/click.ts";
import { command } from "./acting/command.ts";
import { entriesByLabel } from "./acting/form.ts";
import { openHome } from "./acting/home.ts";
import { closeModal, inputsOf, submit, topModal } from "./acting/modal.ts";
import { FaultQueue } from "./api/faults.ts";
import { Courier } from "./delivery/courier.ts";
import { Sockets } from "./delivery/sockets.ts";
import type { StandIn } from "./index.ts";
import { buttonDetailsOf, textOf } from "./reading/text.ts";
import { waitFor } from "./reading/wait.ts";
import { listen, type Parts } from "./server.ts";
import type { Faults, StandInOptions } from "./types.ts";
import { APP_TOKEN, BOT_TOKEN, SIGNING_SECRET } from "./workspace/defaults.ts";
import { Workspace } from "./workspace/workspace.ts";

const AGENT_LOG_LINES = 500;

function faultControls({ faults, sockets, courier }: Parts): Faults {
  return {
    inject: (method, fault) => faults.add(method, fault),
    outage(on) {
      faults.outage = on;
      if (on) sockets.drop();
    },
    clear: () => faults.clear(),
    dropSockets: () => sockets.drop(),
    requestRefresh: (reason = "refresh_requested") => sockets.disconnect(reason),
    replay: (delivery) => courier.replay(delivery),
  };
}

/** Starts a stand-in on 127.0.0.1. */
export async function startStandIn(options: StandInOptions = {}): Promise<StandIn> {
  const workspace = new Workspace(options);
  const sockets = new Sockets(workspace);
  const courier = new Courier(workspace, sockets);
  const parts = { workspace, sockets, courier, faults: new FaultQueue() };
  const server = await listen(parts, options.port ?? 0);
  workspace.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const { directory, messages, views, agentLog } = workspace;
  const as = (user: string): Actor => ({ workspace, courier, person: directory.person(user) });

  return {
    url: workspace.url,
    env: (transport) => ({
      SLACK_API_URL: `${workspace.url}/api/`,
      SLACK_BOT_TOKEN: BOT_TOKEN,
      ...(transport === "socket" ? { SLACK_APP_TOKEN: APP_TOKEN } : { SLACK_SIGNING_SECRET: SIGNING_SECRET }),
    }),
    deliverTo: (urls) => courier.deliverTo(urls),
    sockets: () => sockets.open().length,

    people: directory.people,
    channels: directory.channels,
    groups: directory.groups,
    settings: workspace.settings,

    click: async (user, surface, label, how) => click(as(user), surface, label, how),
    async submit(user, values = {}, how = {}) {
      const view = topModal(as(user));
      return submit(as(user), view, entriesByLabel(inputsOf(view), values), how);
    },
    closeModal: async (user) => closeModal(as(user), topModal(as(user))),
    command: async (user, text, how) => command(as(user), text, how),
    openHome: async (user, how) => openHome(as(user), how),

    messages: (channel) => (channel ? messages.inChannel(directory.channel(channel).id) : messages.all()),
    thread: (parent) => messages.replies(parent.ts),
    latest(message) {
      const current = messages.get(message.ts);
      if (!current) throw new Error(`The message ${message.ts} was deleted`);
      return current;
    },
    ephemerals: (user) => messages.ephemerals(user),
    modal: (user) => views.top(user),
    home: (user) => views.home(user),
    textOf: (surface) => textOf(workspace, surface),
    buttonsOf: (surface) => buttonDetailsOf(surface).map(({ label }) => label),
    buttonDetailsOf,
    waitFor: (predicate, timeoutMs) => waitFor(workspace, predicate, timeoutMs),

    traffic: workspace.traffic,
    refusals: workspace.refusals,
    pings: workspace.pings,
    faults: faultControls(parts),

    log(line) {
      if (agentLog.push(line) > AGENT_LOG_LINES) agentLog.shift();
      workspace.changed();
    },
    async close() {
      courier.close();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
