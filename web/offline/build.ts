// Run by Trunk once the site is built: adds the service worker, with a list of every file and its hash.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { buildSync } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const output = "service-worker.js";
const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest("base64");

const paths = readdirSync(site, { recursive: true, encoding: "utf8" })
  .filter((path) => path !== output && statSync(join(site, path)).isFile())
  // Hosts keep such files, which configure them, to themselves.
  .filter((path) => !/^[._]/.test(path))
  .sort();
const files = JSON.stringify(
  Object.fromEntries(paths.map((path) => [path.replaceAll(sep, "/"), sha256(readFileSync(join(site, path)))])),
);

// `trunk serve` leaves this mark in the page, for its script that reloads after each change.
const isDevelopment = readFileSync(join(site, "index.html"), "utf8").includes("__TRUNK_ADDRESS__");

buildSync({
  entryPoints: [isDevelopment ? "web/offline/retired.ts" : "web/offline/service-worker.ts"],
  define: { FILES: files, VERSION: JSON.stringify(sha256(files)) },
  outfile: join(site, output),
  bundle: true,
  minify: true,
});
