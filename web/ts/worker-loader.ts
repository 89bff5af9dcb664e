// Starts the worker. The query string names the build, so that a cache cannot mix the files of two builds.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: Promise<Response> }): Promise<unknown>;

const wasm = fetch(`worker_bg.wasm${location.search}`);
importScripts(`worker.js${location.search}`);
wasm_bindgen({ module_or_path: wasm }).catch(reportError);
