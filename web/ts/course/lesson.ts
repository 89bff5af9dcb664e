// A lesson as format/ reads it from its file, which docs/course.md describes.

export interface Scene {
  module?: string;
  /** In place of `module`: a file in examples/. */
  example?: string;
  pipeline: string;
}

export type Tag = "p" | "h3" | "h4" | "em" | "strong" | "del" | "code" | "pre" | "blockquote" | "ul" | "ol" | "li" | "br" | "hr" | TableTag;
type TableTag = "table" | "thead" | "tbody" | "tr" | "th" | "td";

/** What a link shows in the workbench. Without a scene of its own, it is about the main one. */
export interface Target {
  scene?: string;
  op?: string;
}

/** Markdown as plain data. It has no way to say a script, a style or an image, and is never parsed as HTML. */
export type Prose = (
  | string
  | { tag: Tag; children: Prose; start?: number }
  | { address: string; children: Prose }
  | { target: Target; children: Prose }
)[];

export const KINDS = ["value", "shape", "op", "module", "pipeline"] as const;

export interface Exercise {
  task: Prose;
  hint: Prose;
  solution: Prose;
  /** For the worker. core/src/tools/course/exercise.rs has the other fields. */
  rules: { kind: (typeof KINDS)[number] } & Record<string, unknown>;
}

export interface Content {
  title: string;
  summary: string;
  text: Prose;
  scenes: Record<string, Scene>;
  exercise?: Exercise;
}

export interface Lesson extends Content {
  name: string;
  /** For a teacher's own lesson: its text, as its link holds it. */
  packed?: string;
}

export const MAIN = "main";

export const LESSON_BYTES = 1 << 20;

/** The longest address that Firefox opens, as in core/src/limits.rs. */
export const ADDRESS_BYTES = (1 << 20) - 4;

export const exerciseScene = (lesson: Pick<Content, "scenes">): string => ("exercise" in lesson.scenes ? "exercise" : MAIN);

export const addressOf = (lesson: Pick<Lesson, "name" | "packed">): string => `#lesson/${lesson.packed ?? lesson.name}`;
