// Starts the worker, and fetches the part of its wasm that site/split.ts cut off when that is first called. The query
// string names the build, so that a cache cannot mix the files of two builds.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: Promise<Response> }): Promise<WebAssembly.Exports>;

type WasmFunction = (...values: unknown[]) => unknown;

let primary: WebAssembly.Exports = {};

/** Blocks, since the wasm that called is waiting. */
function fetchLaterPart(): ArrayBuffer {
  const request = new XMLHttpRequest();
  request.open("GET", `worker_later.wasm${location.search}`, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    // The status is then 0.
  }
  if (request.status !== 200) throw new Error("A part of the compiler could not be fetched. Are you offline?");
  return request.response as ArrayBuffer;
}

/** Loads the later part, which puts its functions in a table in place of the placeholders, and gives one of them. */
function laterFunction(slot: number): WasmFunction {
  const tables = Object.values(primary).filter((it): it is WebAssembly.Table => it instanceof WebAssembly.Table);
  const inSlot = (): unknown[] => tables.map((table): unknown => (slot < table.length ? table.get(slot) : null));
  const before = inSlot();
  new WebAssembly.Instance(new WebAssembly.Module(fetchLaterPart()), { primary });
  return inSlot().find((entry, index) => entry !== before[index]) as WasmFunction;
}

function placeholder(_: object, slot: string): WasmFunction {
  return (...values) => laterFunction(Number(slot))(...values);
}

Object.assign(globalThis, { stepdownPlaceholders: new Proxy({}, { get: placeholder }) });

const wasm = fetch(`worker_bg.wasm${location.search}`);
importScripts(`worker.js${location.search}`);
wasm_bindgen({ module_or_path: wasm }).then((exports) => (primary = exports), reportError);
