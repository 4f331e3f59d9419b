import { byId, element, reconcile } from "./dom.js";

/** How many messages each person had seen in each channel, in this tab. */
const seen = new Map();

function drawLink({ name, symbol, destination, current, unread, dimmed }, go) {
  const link = element(
    "a",
    {
      href: `/?${new URLSearchParams(destination)}`,
      className: [unread > 0 && "unread", dimmed && "dimmed"].filter(Boolean).join(" "),
      ariaCurrent: current ? "page" : undefined,
      ariaLabel: unread > 0 ? `${name}, ${unread} unread` : name,
    },
    element("span", { className: "symbol" }, symbol),
    element("span", { className: "name" }, name),
    unread > 0 && element("span", { className: "count" }, String(unread)),
  );
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(destination);
  };
  return element("li", {}, link);
}

export function showSidebar({ team, user, channels, channel }, atHome, go) {
  const links = channels.map((entry) => {
    const current = !atHome && entry.id === channel;
    const key = `${user} ${entry.id}`;
    if (current) seen.set(key, entry.count);
    return {
      name: entry.name,
      direct: entry.direct,
      symbol: entry.direct ? "●" : "#",
      destination: { user, channel: entry.id },
      current,
      unread: entry.count - (seen.get(key) ?? 0),
      dimmed: entry.archived,
    };
  });
  const home = {
    name: "App Home",
    symbol: "⌂",
    destination: { user, channel, tab: "home" },
    current: atHome,
  };
  const draw = (link) => drawLink(link, go);
  byId("team").textContent = team;
  reconcile(
    byId("channels"),
    links.filter(({ direct }) => !direct),
    draw,
  );
  reconcile(
    byId("direct"),
    links.filter(({ direct }) => direct),
    draw,
  );
  reconcile(byId("apps"), [home], draw);
}

export function showPeople({ people, user }) {
  const select = byId("person");
  reconcile(select, people, ({ id, name, role }) =>
    element("option", { value: id }, role ? `${name} (${role})` : name),
  );
  if (select.value !== user) select.value = user;
}
