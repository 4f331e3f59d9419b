// A click is a press and a release on one element. A redraw in between, which may replace or move it, would lose it.

let released = Promise.resolve();
let release = () => {};

addEventListener("pointerdown", ({ button, target }) => {
  release();
  if (button !== 0 || !target.closest("button, a")) return;
  released = new Promise((resolve) => {
    release = resolve;
  });
});

for (const ending of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  // The click itself comes after `pointerup`.
  addEventListener(ending, () => setTimeout(release));
}

/** Resolves once no button or link is held down. */
export const whenReleased = () => released;
