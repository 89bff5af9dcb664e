// The exercise at the end of a lesson. The worker judges it.

import { button, make } from "./dom";
import type { Host } from "./host";
import { type Lesson, type Prose, exerciseScene } from "./lesson";
import type { Progress } from "./progress";
import { drawProse } from "./prose";
import type { Scenes } from "./scenes";

/** Runs an action that changes the workbench, and tells the reader if it fails. */
export type Attempt = (action: () => Promise<void>) => Promise<void>;

export function exerciseForm(lesson: Lesson, scenes: Scenes, host: Host, progress: Progress, attempt: Attempt): HTMLElement | "" {
  const { exercise } = lesson;
  if (!exercise) return "";
  const { kind } = exercise.rules;
  const scene = exerciseScene(lesson);
  const isPrediction = kind === "value" || kind === "shape";
  const field = make("input", { autocomplete: "off", spellcheck: false });
  const verdict = make("div", { className: "lesson-verdict", role: "status" });
  const badge = make("span", { className: "solved", hidden: !progress.isSolved(lesson) }, "✓ Done");
  const disclosure = (label: string, prose: Prose): HTMLElement | "" =>
    prose.length > 0 ? make("details", {}, make("summary", {}, label), drawProse(prose, lesson)) : "";
  const help = make("div", {}, disclosure("Hint", exercise.hint), disclosure("Solution", exercise.solution));

  const submit = make("button", { className: "button primary" });
  const restart = button("Start again", () => attempt(() => scenes.restart(scene)));
  const isReady = (): boolean => isPrediction || scenes.current === scene;
  const refresh = (): void => {
    submit.textContent = isReady() ? "Check my answer" : "Start the exercise";
    restart.hidden = isPrediction || !isReady();
    verdict.replaceChildren();
  };
  scenes.addEventListener("change", refresh);
  refresh();

  const check = async (): Promise<void> => {
    verdict.replaceChildren();
    const { source, pipeline } = await scenes.original(scene);
    const feedback = await host.judge({ exercise: exercise.rules, start: { module: source, pipeline }, typed: field.value });
    const isRight = feedback === "";
    verdict.dataset.right = String(isRight);
    if (isRight) {
      progress.markSolved(lesson);
      badge.hidden = false;
      verdict.append(make("strong", {}, "Right."), drawProse(exercise.solution, lesson));
    } else {
      verdict.append(make("strong", {}, "Not yet. "), feedback ?? "The compiler is not running. Press Run again, and then check.");
    }
    help.hidden = isRight;
    verdict.scrollIntoView({ block: "nearest" });
  };
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    void (isReady() ? check() : attempt(() => scenes.enter(scene)));
  };
  return make(
    "form",
    { className: "exercise", ariaLabel: "Exercise", onsubmit },
    make("h3", {}, "Exercise", badge),
    drawProse(exercise.task, lesson),
    isPrediction ? make("label", {}, kind === "shape" ? "Shape" : "Values", field) : "",
    make("div", { className: "exercise-buttons" }, submit, restart),
    verdict,
    help,
  );
}
