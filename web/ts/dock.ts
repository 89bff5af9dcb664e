// On a narrow screen the page scrolls under the inspector, which may come to lie over the op that it tells of.

/** Space to leave between the two. */
const MARGIN_PIXELS = 8;

/** Scrolls the page until the selected op shows, if the user has just picked it. */
export function uncoverSelection(): void {
  // The first frame draws the inspector, and the second has the op's line in its pane.
  requestAnimationFrame(() => requestAnimationFrame(uncover));
}

function uncover(): void {
  const [dock, focused] = [document.querySelector(".dock"), document.activeElement];
  if (!dock || getComputedStyle(dock).position !== "sticky") return;
  // An op that is only found again after a run must not take the page away from the pipeline's field.
  if (focused !== document.body && !focused?.closest(".split, .dock")) return;
  const op = focused.closest(".pane")?.querySelector(".picked") ?? document.querySelector(".split .picked");
  if (!op) return;
  const { top, bottom } = op.getBoundingClientRect();
  const [above, covered] = [top - MARGIN_PIXELS, bottom + MARGIN_PIXELS - dock.getBoundingClientRect().top];
  // Of an op that is taller than the room, its start shows.
  scrollBy(0, Math.min(above, Math.max(covered, 0)));
}
