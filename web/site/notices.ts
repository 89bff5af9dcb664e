// Prints the licences of the libraries that the site or the command is built from, as the two lock files name them.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

interface Library {
  name: string;
  version: string;
  license: string;
  authors: string[];
  folder: string;
}

interface Crate extends Library {
  source: string | null;
  manifest_path: string;
}

const WHEEL_TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];
const LIBRARIES: Record<string, () => Library[]> = {
  site: () => [...crates("stepdown-web", ["wasm32-unknown-unknown"]), ...npmPackages()],
  command: () => crates("stepdown-core", WHEEL_TARGETS),
};
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice)/i;
const RULE = "=".repeat(80);

function cargo(command: string): string {
  return execFileSync("cargo", [...command.split(" "), "--locked", "--quiet"], { encoding: "utf8", maxBuffer: Infinity });
}

function crates(root: string, targets: string[]): Library[] {
  const each = (flag: string) => targets.map((target) => `${flag} ${target}`).join(" ");
  const linked = cargo(`tree --package ${root} ${each("--target")} --edges normal,no-proc-macro --prefix none`).split("\n");
  const known: Crate[] = JSON.parse(cargo(`metadata --format-version 1 ${each("--filter-platform")}`)).packages;
  return known
    .filter(({ name, version, source }) => source && linked.includes(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

function npmPackages(): Library[] {
  const locked: Record<string, Library & { dev?: true }> = JSON.parse(readFileSync("package-lock.json", "utf8")).packages;
  return Object.entries(locked)
    .filter(([folder, { dev }]) => folder && !dev)
    .map(([folder, entry]) => ({ ...entry, name: folder.replace(/.*node_modules\//, ""), authors: [], folder }));
}

function licenceFiles(folder: string, recursive: boolean): string[] {
  return readdirSync(folder, { encoding: "utf8", recursive })
    .map((path) => join(folder, path))
    .filter((path) => LICENCE_FILE.test(basename(path)) && statSync(path).isFile())
    .sort();
}

function licenceTexts({ folder, license }: Library): string[] {
  const atTop = licenceFiles(folder, false);
  // A crate that wraps a C library may have its licence only in that library's folder.
  const files = atTop.length > 0 ? atTop : licenceFiles(folder, true);
  if (files.length === 0) return [`These come without a licence file, and state ${license}. Its terms are among those here.`];
  return files.map((path) => readFileSync(path, "utf8").replaceAll("\r", "").trim());
}

function credit({ name, version, license, authors }: Library): string {
  return `${name} ${version} (${license})${authors.length > 0 ? `, by ${authors.join(", ")}` : ""}`;
}

const product = process.argv[2] ?? "";
const libraries = LIBRARIES[product];
if (!libraries) throw new Error(`name one of: ${Object.keys(LIBRARIES).join(", ")}`);

const creditsByText = new Map<string, Set<string>>();
for (const library of libraries()) {
  for (const text of licenceTexts(library)) {
    creditsByText.set(text, (creditsByText.get(text) ?? new Set<string>()).add(credit(library)));
  }
}

console.log(`Stepdown's ${product} is built from the libraries below, each listed above the text of its licence,`);
console.log("and from Rust's standard library (MIT OR Apache-2.0), by The Rust Project Contributors.");
console.log("Its reader of .tosa files is generated from the schema in tosa-tools (Apache-2.0), copyright 2020-2026 ARM Limited.");
for (const [text, credits] of creditsByText) console.log(["", RULE, ...credits, RULE, "", text].join("\n"));
