// Reads a lesson's file, for the site's build and for a teacher's own lesson alike. docs/course.md has the format.

import { type Content, type Exercise, KINDS, MAIN, type Prose, type Scene, exerciseScene } from "../lesson";
import { Field, Mistake } from "./field";
import { readProse } from "./markdown";

const RULE = /^---\s*$/;

/** Throws a `Mistake`. `examples` are the files that a scene may name. */
export function readLesson(file: string, examples: string[]): Content {
  const lines = file.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const start = lines.findIndex((line) => line.trim() !== "");
  if (!RULE.test(lines[start] ?? "")) throw new Mistake(Math.max(start, 0) + 1, "a lesson starts with a line of ---, and then its head");
  const end = lines.findIndex((line, index) => index > start && RULE.test(line));
  if (end < 0) throw new Mistake(start + 1, "the head that starts here needs a line of --- at its end");

  const head = Field.parse(`${lines.slice(0, end).join("\n")}\n`).fields("title", "summary", "scenes", "exercise");
  const title = head.title.filledText();
  const scenes = Object.fromEntries(head.scenes.entries().map(([name, scene]) => [name, readScene(name, scene, examples)]));
  if (!(MAIN in scenes)) throw head.scenes.mistake(`needs a scene called ${MAIN}, which the lesson opens with`);
  return {
    title,
    summary: head.summary.isGiven ? head.summary.text() : "",
    scenes,
    exercise: head.exercise.isGiven ? readExercise(head.exercise, scenes) : undefined,
    text: readProse(lines.slice(end + 1).join("\n"), end + 2, Object.keys(scenes)),
  };
}

function readScene(name: string, scene: Field, examples: string[]): Scene {
  if (!/^[a-z\d][\w-]*$/i.test(name)) throw scene.mistake("must be named with letters, digits and hyphens");
  // `says` is for the tests of the built-in lessons.
  const { module, example, pipeline } = scene.fields("pipeline", "module", "example", "says");
  if (module.isGiven === example.isGiven) throw scene.mistake("needs either a module or an example");
  const source = module.isGiven ? { module: module.filledText() } : { example: example.oneOf(examples) };
  return { ...source, pipeline: pipeline.text() };
}

function readExercise(exercise: Field, scenes: Record<string, Scene>): Exercise {
  const fields = exercise.fields("kind", "task", "hint", "solution", "arguments", "needs", "forbids_leaks", "right", "wrong");
  const kind = fields.kind.oneOf(KINDS);
  const prose = (field: Field): Prose => readProse(field.filledText(), field.textLine, Object.keys(scenes));
  const module = scenes[exerciseScene({ scenes })]?.module;

  // The other kinds are judged by running the scene's own module.
  const needsRight = kind === "op" || kind === "module";
  const right = fields.right.isGiven || needsRight ? readAttempt(fields.right, module) : {};
  if (kind === "op") fields.right.fields("answer", "edits", "feedback").answer.filledText();
  const judgesLastStage = kind === "module" || kind === "pipeline";
  const unused = [fields.needs, fields.forbids_leaks].find((field) => field.isGiven && !judgesLastStage);
  if (unused) throw unused.mistake("is only for the kinds module and pipeline");
  return {
    task: prose(fields.task),
    hint: fields.hint.isGiven ? prose(fields.hint) : [],
    solution: fields.solution.isGiven ? prose(fields.solution) : [],
    rules: {
      kind,
      arguments: fields.arguments.items().map((argument) => argument.text()),
      needs: fields.needs.items().map(readNeed),
      forbids_leaks: fields.forbids_leaks.isGiven && fields.forbids_leaks.oneOf(["true", "false"]) === "true",
      right,
      wrong: fields.wrong.items().map((attempt) => readAttempt(attempt, module)),
    },
  };
}

function readNeed(need: Field): object {
  const { op, at_least, at_most, otherwise } = need.fields("op", "at_least", "at_most", "otherwise");
  if (!at_least.isGiven && !at_most.isGiven) throw need.mistake("needs at_least or at_most");
  const bound = (field: Field): number | undefined => (field.isGiven ? field.count() : undefined);
  return { op: op.filledText(), at_least: bound(at_least), at_most: bound(at_most), otherwise: otherwise.filledText() };
}

/** `module` is the text that its edits apply to, unless that is an example. */
function readAttempt(attempt: Field, module: string | undefined): object {
  const { answer, edits, feedback } = attempt.fields("answer", "edits", "feedback");
  let edited = module;
  const readEdit = (edit: Field): [string, string] => {
    const [old, replacement, extra] = edit.items();
    if (!old || !replacement || extra) throw edit.mistake("must be a pair of old and new text");
    if (edited?.includes(old.text()) === false) throw edit.mistake(`replaces “${old.text()}”, which the module lacks`);
    edited = edited?.split(old.text()).join(replacement.text());
    return [old.text(), replacement.text()];
  };
  return {
    answer: answer.isGiven ? answer.text() : undefined,
    edits: edits.items().map(readEdit),
    feedback: feedback.isGiven ? feedback.filledText() : undefined,
  };
}
