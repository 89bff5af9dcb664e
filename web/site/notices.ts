// Prints the licences of the libraries that the site is built from, as the two lock files name them.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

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

const TARGET = "wasm32-unknown-unknown";
const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice)/i;
const RULE = "=".repeat(80);

function cargo(command: string): string {
  return execFileSync("cargo", [...command.split(" "), "--locked", "--quiet"], { encoding: "utf8", maxBuffer: Infinity });
}

function crates(): Library[] {
  const linked = cargo(`tree --package stepdown-web --target ${TARGET} --edges normal,no-proc-macro --prefix none`).split("\n");
  const known: Crate[] = JSON.parse(cargo(`metadata --format-version 1 --filter-platform ${TARGET}`)).packages;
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

function licenceTexts({ folder, license }: Library): string[] {
  const files = readdirSync(folder, { withFileTypes: true }).filter((file) => file.isFile() && LICENCE_FILE.test(file.name));
  if (files.length === 0) return [`These come without a licence file, and state ${license}. Its terms are among those here.`];
  return files.map(({ name }) => readFileSync(join(folder, name), "utf8").replaceAll("\r", "").trim());
}

function credit({ name, version, license, authors }: Library): string {
  return `${name} ${version} (${license})${authors.length > 0 ? `, by ${authors.join(", ")}` : ""}`;
}

const creditsByText = new Map<string, Set<string>>();
for (const library of [...crates(), ...npmPackages()]) {
  for (const text of licenceTexts(library)) {
    creditsByText.set(text, (creditsByText.get(text) ?? new Set<string>()).add(credit(library)));
  }
}

console.log("Stepdown's site is built from the libraries below, each listed above the text of its licence,");
console.log("and from Rust's standard library (MIT OR Apache-2.0), by The Rust Project Contributors.");
console.log("Its reader of .tosa files is generated from the schema in tosa-tools (Apache-2.0), copyright 2020-2026 ARM Limited.");
for (const [text, credits] of creditsByText) console.log(["", RULE, ...credits, RULE, "", text].join("\n"));
