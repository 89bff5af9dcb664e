// Renders the lessons' Markdown. docs/course.md has the format.

import { readFileSync, readdirSync } from "node:fs";
import { marked } from "marked";
import { parse } from "yaml";

const FOLDER = "static/lessons";
/** `op:PATH`, `op:SCENE:PATH` or `scene:SCENE`. */
const WORKBENCH_LINK = /^(?:op:(?:(?<scene>[\w-]+):)?(?<op>[\w./-]+)|scene:(?<only>[\w-]+))$/;

function render(markdown: string, name: string): string {
  const html = marked.parse(markdown, { async: false });
  return html.replace(/href="([^"]*)"/g, (attribute, address: string) => {
    const link = WORKBENCH_LINK.exec(address)?.groups;
    if (!link) return address.startsWith("#") ? attribute : `${attribute} target="_blank" rel="noreferrer"`;
    return `href="#lesson/${name}" data-scene="${link.only ?? link.scene ?? "main"}"${link.op ? ` data-op="${link.op}"` : ""}`;
  });
}

function lesson(file: string): object {
  const name = file.replace(/^\d+-|\.md$/g, "");
  const [, head = "", body = ""] = readFileSync(`${FOLDER}/${file}`, "utf8").split(/^---\r?\n/m);
  const fields = parse(head);
  for (const part of ["task", "hint", "solution"]) fields.exercise[part] = render(fields.exercise[part], name);
  return { ...fields, name, html: render(body, name) };
}

export function lessons(): object[] {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith(".md"));
  return files.sort().map(lesson);
}
