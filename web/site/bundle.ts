// Run by Trunk before it builds the site: bundles the scripts and styles that index.html names.

import { type BuildOptions, build } from "esbuild";
import { examples, lessons } from "./lessons";

const outdir = "target/bundle";

const bundles: BuildOptions[] = [
  { entryPoints: { page: "static/styles/page.css", "worker-loader": "web/ts/worker-loader.ts" } },
  { entryPoints: { editor: "web/ts/editor.ts" }, format: "esm" },
  // These are fetched on demand: most visits, and the embeds in other people's pages, never use them.
  { entryPoints: { graph: "web/ts/graph/canvas.ts" }, globalName: "StepdownGraph" },
  { entryPoints: { "graph-layout": "web/ts/graph/layout-worker.ts" } },
  {
    entryPoints: { course: "web/ts/course/course.ts" },
    globalName: "StepdownCourse",
    define: { LESSONS: JSON.stringify(lessons()) },
  },
  { entryPoints: { "lesson-reader": "web/ts/course/reader.ts" }, define: { EXAMPLES: JSON.stringify(examples) } },
];

await Promise.all(bundles.map((options) => build({ ...options, outdir, bundle: true, minify: true })));
