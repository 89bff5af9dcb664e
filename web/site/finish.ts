// Run by Trunk once the site is built: adds to index.html the script that starts the worker, and the
// Content-Security-Policy. Both hold hashes of what was built.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const PLACE = /<!-- site\/finish\.ts .*? -->/;

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const sha256 = (data: string | Buffer) => createHash("sha256").update(data);

function workerStart(): string {
  const files = readdirSync(site).filter((file) => file.startsWith("worker"));
  const worker = Buffer.concat(files.sort().map((file) => readFileSync(join(site, file))));
  const { outputFiles } = buildSync({
    entryPoints: ["web/ts/start.ts"],
    define: { WORKER_HASH: JSON.stringify(sha256(worker).digest("hex").slice(0, 16)) },
    bundle: true,
    minify: true,
    write: false,
  });
  return `<script>${outputFiles[0].text.trim()}</script>`;
}

function inlineScriptSources(html: string): string {
  // `trunk serve` fills in its reloading script at each request, so that has no hash.
  if (html.includes("__TRUNK_ADDRESS__")) return "'unsafe-inline'";
  const scripts = [...html.matchAll(/<script\b[^>]*>(.*?)<\/script>/gs)].map(([, text]) => text).filter(Boolean);
  return scripts.map((text) => `'sha256-${sha256(text).digest("base64")}'`).join(" ");
}

function policy(html: string): string {
  const directives = [
    "default-src 'none'",
    `script-src 'self' 'wasm-unsafe-eval' ${inlineScriptSources(html)}`,
    "worker-src 'self'",
    "connect-src 'self'",
    // CodeMirror writes a <style> of its own, and Yew sets sizes through the style attribute.
    "style-src 'self' 'unsafe-inline'",
    // CodeMirror's underlines and markers.
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<meta http-equiv="Content-Security-Policy" content="${directives.join("; ")}" />`;
}

const index = join(site, "index.html");
const [before, after] = readFileSync(index, "utf8").split(PLACE);
const rest = workerStart() + after;
writeFileSync(index, `${before}${policy(rest)}\n    ${rest}`);
