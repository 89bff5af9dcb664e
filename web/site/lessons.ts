// Reads the built-in lessons, so that a mistake in one stops the build.

import { readFileSync, readdirSync } from "node:fs";
import { sep } from "node:path";
import { readLesson } from "../ts/course/format/read";
import type { Lesson } from "../ts/course/lesson";

const FOLDER = "static/lessons";

/** The files that a scene may name. */
export const examples = readdirSync("static/examples", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".mlir"))
  .map((file) => file.replaceAll(sep, "/"))
  .sort();

function lesson(file: string): Lesson {
  try {
    return { ...readLesson(readFileSync(`${FOLDER}/${file}`, "utf8"), examples), name: file.replace(/^\d+-|\.md$/g, "") };
  } catch (cause) {
    throw new Error(`${FOLDER}/${file} has a mistake`, { cause });
  }
}

export function lessons(): Lesson[] {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith(".md"));
  return files.sort().map(lesson);
}
