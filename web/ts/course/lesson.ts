// A lesson as web/site/lessons.ts hands it over. docs/course.md has the format of its file.

export interface Scene {
  module?: string;
  /** In place of `module`: a file in examples/. */
  example?: string;
  pipeline: string;
}

export interface Exercise {
  kind: "value" | "shape" | "op" | "module" | "pipeline";
  /** These three are HTML. The other fields are for the worker. */
  task: string;
  hint: string;
  solution: string;
}

export interface Lesson {
  name: string;
  title: string;
  summary: string;
  html: string;
  scenes: Record<string, Scene>;
  exercise: Exercise;
}

export const MAIN = "main";

export const exerciseScene = (lesson: Lesson): string => ("exercise" in lesson.scenes ? "exercise" : MAIN);

export const addressOf = (lesson: Lesson): string => `#lesson/${lesson.name}`;
