import { byId, element, following, reconcile } from "./dom.js";
import { drawMessage } from "./messages.js";
import { whenReleased } from "./press.js";
import { fetchState, send, watchChanges } from "./server.js";
import { showPeople, showSidebar } from "./sidebar.js";
import { showHome, showModal } from "./views.js";

const PAGE_SIZE = 50;

/** A permalink opens its message as a thread, which works however far back it is. */
function placeFromAddress() {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const [, channel, seconds, micros] = /^\/archives\/(\w+)\/p(\d+)(\d{6})$/.exec(location.pathname) ?? [];
  return channel ? { ...query, channel, thread: `${seconds}.${micros}` } : query;
}

/** Where this tab is: `user`, `channel`, `thread` and `tab`. It is kept in the address, to survive a reload. */
let place = placeFromAddress();
let limit = PAGE_SIZE;
let shownTimeline = "";

async function act(action) {
  const answer = await send({ user: place.user, ...action });
  byId("notice").textContent = answer.problem;
  void refresh();
  return answer;
}

async function go(destination) {
  place = destination;
  limit = PAGE_SIZE;
  history.replaceState(null, "", `/?${new URLSearchParams(place)}`);
  byId("notice").textContent = "";
  await refresh();
  if (place.tab === "home" && place.user) await act({ action: "home" });
}

function topicOf(channel) {
  if (channel.archived) return "Archived";
  if (channel.botIsMember === false) return "The app is not in this channel";
  return channel.shared ? "Shared with another organisation" : "";
}

function showConversation(state, atHome) {
  const channel = state.channels.find(({ id }) => id === state.channel);
  const context = { app: state.app, act };
  const openThread = (thread) => go({ ...place, thread });
  byId("title").textContent = atHome || channel.direct ? state.app : `# ${channel.name}`;
  byId("topic").textContent = atHome ? "Home" : topicOf(channel);
  byId("home").hidden = !atHome;
  byId("timeline").hidden = atHome;
  byId("empty").hidden = state.messages.length > 0;
  byId("earlier").hidden = !state.earlier;
  byId("thread").hidden = !state.thread;
  byId("command").placeholder = `Type a command, such as ${state.commands[0] ?? "/help"}`;

  const timeline = `${state.user} ${state.channel} ${atHome}`;
  const draw = (message) => drawMessage(message, { ...context, openThread });
  following(
    byId("timeline"),
    () => reconcile(byId("messages"), state.messages, draw),
    timeline !== shownTimeline,
  );
  shownTimeline = timeline;
  const drawReply = (message) => drawMessage(message, context);
  following(byId("replies"), () => reconcile(byId("replies"), state.thread ?? [], drawReply));
}

function show(state) {
  const atHome = place.tab === "home";
  Object.assign(place, { user: state.user, channel: state.channel });
  byId("status").textContent = state.connected
    ? ""
    : "The app is not connected, so nothing will answer a click.";
  showPeople(state);
  // A link may have been drawn before the person was switched.
  showSidebar(state, atHome, (destination) => go({ ...destination, user: place.user }));
  showConversation(state, atHome);
  showHome(state.home, act);
  showModal(state.modal, act);
  following(byId("agent"), () => reconcile(byId("agent"), state.log, (line) => element("p", {}, line)));
}

async function load() {
  const asked = place;
  return { asked, state: await fetchState({ ...asked, limit }).catch(() => undefined) };
}

async function drawLoaded({ asked, state }) {
  await whenReleased();
  if (!state)
    byId("status").textContent = "The stand-in is not running. This page will reconnect when it is.";
  else if (asked === place) show(state);
}

let running = Promise.resolve();
let queued;

/** One load at a time and at most one waiting, so an old answer never covers a newer one. */
function refresh() {
  if (queued) return queued;
  running = running.then(() => {
    queued = undefined;
    return load();
  });
  queued = running.then(drawLoaded).catch(reportError);
  return queued;
}

byId("person").onchange = ({ target }) => go({ ...place, user: target.value });
byId("close-thread").onclick = () => go({ user: place.user, channel: place.channel });
byId("earlier").onclick = () => {
  limit += PAGE_SIZE;
  void refresh();
};
byId("composer").onsubmit = async (event) => {
  event.preventDefault();
  const box = byId("command");
  const text = box.value.trim();
  if (!text.startsWith("/")) {
    byId("notice").textContent = "The stand-in takes slash commands only: start with /.";
    return;
  }
  box.value = "";
  const { user, channel } = place;
  if (place.tab) await go({ user, channel });
  // The reply should come into view even if the person had scrolled up.
  byId("timeline").scrollTop = byId("timeline").scrollHeight;
  const { problem } = await act({ action: "command", channel, text });
  if (problem) box.value ||= text;
};

await go(place);
watchChanges(refresh);
