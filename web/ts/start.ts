// The page's first script. It starts a worker at once, so that the compiler downloads beside the page's own wasm.
// Otherwise the two largest downloads would come one after the other, which shows on any slow connection.

declare const WORKER_HASH: string;

const start = (): Worker => new Worker(`worker-loader.js?${WORKER_HASH}`);

let early: Worker | null = null;
/** That the early worker is ready, or has failed, if it came before anyone listened. */
const missed: Event[] = [];

/** Gives the early worker, and a new one at each later call. */
function stepdownWorker(): Worker {
  const worker = early ?? start();
  early = worker.onmessage = worker.onerror = null;
  return worker;
}

/** For whoever has taken the worker, once it listens. */
function stepdownReplay(worker: Worker): void {
  for (const event of missed.splice(0)) worker.dispatchEvent(event);
}

Object.assign(globalThis, { stepdownWorker, stepdownReplay });

function keep(event: Event): void {
  // Or an error would also be reported as the page's own.
  event.preventDefault();
  missed.push(event);
}

early = start();
early.onmessage = early.onerror = keep;

export {};
