// Run by Trunk before it builds the site: bundles the scripts and styles that index.html names.

import { rmSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { lessons } from "./lessons";

const outdir = "target/bundle";

const bundles: BuildOptions[] = [
  { entryPoints: { page: "static/styles/page.css", "worker-loader": "web/ts/worker-loader.ts" } },
  {
    entryPoints: { editor: "web/ts/editor.ts" },
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    // CodeMirror makes one as it loads, which takes 15 ms, for commands that no key here is bound to.
    define: { "Intl.Segmenter": "undefined" },
  },
  // These are fetched on demand.
  { entryPoints: { graph: "web/ts/graph/canvas.ts" }, globalName: "StepdownGraph" },
  { entryPoints: { "graph-layout": "web/ts/graph/layout-worker.ts" } },
  {
    entryPoints: { course: "web/ts/course/course.ts" },
    globalName: "StepdownCourse",
    define: { LESSONS: JSON.stringify(lessons()) },
  },
];

// Chunks are named by their hashes, so old ones would pile up.
rmSync(`${outdir}/chunks`, { recursive: true, force: true });
await Promise.all(bundles.map((options) => build({ ...options, outdir, bundle: true, minify: true })));
