// Spreads heavy drawing over frames, so that the page answers the user in between. The columns and the editor share it.

let free: Promise<unknown> = Promise.resolve();

/** Waits for a task of its own, once the browser has painted what those who asked before have drawn. */
export function takeTurn(frames = 1): Promise<unknown> {
  const turn = free.then(() => new Promise((resolve) => setTimeout(resolve)));
  free = turn;
  for (let frame = 0; frame < frames; frame++) free = free.then(() => new Promise(requestAnimationFrame));
  return turn;
}
