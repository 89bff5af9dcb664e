// The list of lessons, with the learner's progress.

import { closeButton, make } from "./dom";
import { type Lesson, addressOf } from "./lesson";
import { solved } from "./progress";

export function showList(lessons: Lesson[], current: Lesson | undefined): void {
  const done = solved();
  const count = lessons.filter((lesson) => done.has(lesson.name)).length;
  const next = lessons.find((lesson) => !done.has(lesson.name));
  const dialog = make("dialog", { className: "dialog lessons", ariaLabel: "Lessons" });
  const close = (): void => {
    dialog.close();
  };
  const item = (lesson: Lesson, index: number): HTMLElement =>
    make(
      "li",
      {},
      make(
        "a",
        { href: addressOf(lesson), ariaCurrent: lesson === current ? "page" : null, autofocus: lesson === (current ?? next), onclick: close },
        make("span", { className: "stage-number" }, String(index + 1)),
        make("span", {}, make("strong", {}, lesson.title), make("small", {}, lesson.summary)),
        done.has(lesson.name) ? make("span", { className: "solved" }, "✓ Done") : "",
      ),
    );
  const progress = `${String(count)} of ${String(lessons.length)} done`;
  dialog.append(
    make("div", { className: "lesson-bar" }, make("h2", {}, "Lessons"), make("p", {}, progress), closeButton("Close the list", close)),
    make("p", {}, "From reading TOSA to its loops, for someone who knows tensors and is new to MLIR. Your draft stays as it is."),
    make("ol", {}, ...lessons.map(item)),
  );
  dialog.onclose = (): void => {
    dialog.remove();
  };
  dialog.setAttribute("closedby", "any");
  document.body.append(dialog);
  dialog.showModal();
}
