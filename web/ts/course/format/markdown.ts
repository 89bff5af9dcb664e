// Markdown to prose. Whatever has no place in prose, such as HTML or an image, stays the text that was written.

import { Lexer, Marked, type MarkedToken, type Token, type Tokens } from "marked";
import type { Prose, Tag, Target } from "../lesson";
import { Mistake } from "./field";

/** `op:PATH`, `op:SCENE:PATH` or `scene:SCENE`. */
const WORKBENCH_LINK = /^(?:op:(?:(?<scene>[\w-]+):)?(?<op>[^/:]+\/[^/:]+(?:\/[1-9]\d*)?)|scene:(?<only>[\w-]+))$/;
/** A place in Stepdown, or a page on the web. */
const ADDRESS = /^(?:#|https?:\/\/)/i;
const DEEPEST = 32;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" }));

/** It knows no HTML, so `tensor<4xf32>` and `<script>` are words like any other. */
const OPTIONS = new Marked({ tokenizer: { html: (): undefined => undefined, tag: (): undefined => undefined } }).defaults;

/** `line` is where the Markdown starts in its file. */
export function readProse(markdown: string, line: number, scenes: string[]): Prose {
  const mistakeAt = (text: string, problem: string): Mistake =>
    new Mistake(line + markdown.slice(0, Math.max(0, markdown.indexOf(text))).split("\n").length - 1, problem);

  const targetOf = ({ href, raw }: Tokens.Link): Target => {
    const written = markdown.includes(raw) ? raw : href;
    const parts = WORKBENCH_LINK.exec(href)?.groups;
    if (!parts) throw mistakeAt(written, `the link ${href} must be op:PASS/OP, op:SCENE:PASS/OP or scene:SCENE`);
    const scene = parts.only ?? parts.scene;
    if (scene !== undefined && !scenes.includes(scene)) {
      throw mistakeAt(written, `the link ${href} names no scene. There are ${scenes.join(", ")}`);
    }
    return { scene, op: parts.op };
  };

  const read = (tokens: Token[], depth: number): Prose => (tokens as MarkedToken[]).flatMap((token) => one(token, depth));

  const one = (token: MarkedToken, depth: number): Prose => {
    if (depth > DEEPEST) throw mistakeAt(token.raw, `the text is nested more than ${String(DEEPEST)} deep`);
    const inner = (tokens: Token[]): Prose => read(tokens, depth + 1);
    const row = (tag: Tag, cells: Tokens.TableCell[]): Prose => element("tr", cells.flatMap((cell) => element(tag, inner(cell.tokens))));
    switch (token.type) {
      case "space":
      case "def":
        return [];
      case "text":
        return token.tokens ? inner(token.tokens) : [withoutEntities(token.raw)];
      case "escape":
        return [token.text];
      case "paragraph":
        return element("p", inner(token.tokens));
      // The lesson's title is the h2.
      case "heading":
        return element(token.depth <= 3 ? "h3" : "h4", inner(token.tokens));
      case "em":
      case "strong":
      case "del":
      case "blockquote":
        return element(token.type, inner(token.tokens));
      case "br":
      case "hr":
        return element(token.type, []);
      case "codespan":
        return element("code", [token.text]);
      case "code":
        return element("pre", element("code", [token.text]));
      case "list":
        return [token.start === "" ? { tag: "ul", children: inner(token.items) } : { tag: "ol", children: inner(token.items), start: token.start }];
      case "list_item":
        return element("li", inner(token.tokens));
      case "table":
        return element("table", [...element("thead", row("th", token.header)), ...element("tbody", token.rows.flatMap((cells) => row("td", cells)))]);
      case "link":
        if (/^(?:op|scene):/.test(token.href)) return [{ target: targetOf(token), children: inner(token.tokens) }];
        return ADDRESS.test(token.href) ? [{ address: token.href, children: inner(token.tokens) }] : [token.raw];
      case "checkbox":
      case "html":
      case "image":
        return [token.raw];
    }
  };

  try {
    return read(Lexer.lex(markdown, { ...OPTIONS }), 0);
  } catch (error) {
    // The library calls itself for each level.
    throw error instanceof RangeError ? new Mistake(line, `the text from here is nested more than ${String(DEEPEST)} deep`) : error;
  }
}

function withoutEntities(text: string): string {
  return text.replace(/&(?:([a-z]+)|#(\d{1,6}|x[\da-f]{1,5}));/gi, (entity, name?: string, code?: string) =>
    code === undefined ? (ENTITIES.get(name ?? "") ?? entity) : String.fromCodePoint(Number(`0${code}`)),
  );
}

const element = (tag: Tag, children: Prose): Prose => [{ tag, children }];
