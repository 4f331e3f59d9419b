export const byId = (id) => document.getElementById(id);

/** Builds an element. A string child is set through `textContent`, so nothing is ever parsed as markup. */
export function element(tag, properties = {}, ...children) {
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  const node = Object.assign(document.createElement(tag), Object.fromEntries(given));
  const content = children.flat().filter(Boolean);
  if (content.length === 1 && typeof content[0] === "string") node.textContent = content[0];
  else node.append(...content);
  return node;
}

const drawnFrom = new WeakMap();

/** Makes a container show these items, leaving unchanged ones alone so that focus and selection survive. */
export function reconcile(container, items, draw) {
  const existing = Map.groupBy(container.children, (node) => drawnFrom.get(node));
  const nodes = items.map((item) => {
    const source = JSON.stringify(item);
    const node = existing.get(source)?.shift() ?? draw(item);
    drawnFrom.set(node, source);
    return node;
  });
  for (const stale of [...existing.values()].flat()) stale.remove();
  nodes.forEach((node, index) => {
    if (container.children[index] !== node) container.insertBefore(node, container.children[index] ?? null);
  });
}

const NEAR_END_PX = 60;

/** Follows new content, unless the reader has scrolled up. */
export function following(scroller, update, jump = false) {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
  update();
  if (atEnd || jump) scroller.scrollTop = scroller.scrollHeight;
}
