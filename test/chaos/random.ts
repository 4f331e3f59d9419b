import { hash } from "node:crypto";

/** A stream of choices that depends only on its names, so one actor's timing never changes another's choices. */
export function randomOf(...names) {
  let drawn = 0;
  const fraction = () => hash("sha1", `${names.join("/")}/${drawn++}`, "buffer").readUInt32BE() / 2 ** 32;
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  return {
    between,
    chance: (probability) => fraction() < probability,
    pick: (items) => items[between(0, items.length - 1)],
    shuffled: (items) =>
      items
        .map((item) => ({ item, place: fraction() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
    /** One of the object's keys, in proportion to the values. */
    weighted(weights) {
      let left = fraction() * Object.values(weights).reduce((sum, weight) => sum + weight);
      return Object.keys(weights).find((name) => {
        left -= weights[name];
        return left < 0;
      });
    },
  };
}
