// The list of lessons, with the learner's progress.

import { button, closeButton, make } from "./dom";
import { type Lesson, addressOf } from "./lesson";
import type { Progress } from "./progress";

export function showList(lessons: Lesson[], current: Lesson | undefined, progress: Progress, openFile: (file: File) => void): void {
  const done = new Set(lessons.filter((lesson) => progress.isSolved(lesson)));
  const next = lessons.find((lesson) => !done.has(lesson));
  const dialog = make("dialog", { className: "dialog lessons", ariaLabel: "Lessons" });
  const close = (): void => {
    dialog.close();
  };
  const item = (lesson: Lesson, index: number): HTMLElement =>
    make(
      "li",
      // Assistive tools take a fragment that names no element for a broken link.
      { id: addressOf(lesson).slice(1) },
      make(
        "a",
        { href: addressOf(lesson), ariaCurrent: lesson === current ? "page" : null, autofocus: lesson === (current ?? next), onclick: close },
        make("span", { className: "stage-number" }, String(index + 1)),
        make("span", {}, make("strong", {}, lesson.title), make("small", {}, lesson.summary)),
        done.has(lesson) ? make("span", { className: "solved" }, "✓ Done") : "",
      ),
    );
  const chooser = make("input", { type: "file", accept: ".md,.markdown,.txt", hidden: true });
  chooser.onchange = (): void => {
    const file = chooser.files?.[0];
    close();
    if (file) openFile(file);
  };
  const choose = button("Open a lesson file", chooser.click.bind(chooser));
  choose.title = "A teacher’s own lesson, in the course’s Markdown";
  const count = make("p", {}, `${String(done.size)} of ${String(lessons.length)} done`);
  dialog.append(
    make("div", { className: "lesson-bar" }, make("h2", {}, "Lessons"), count, choose, chooser, closeButton("Close the list", close)),
    make("p", {}, "From reading TOSA to a program that runs, for someone who knows tensors and is new to MLIR. Your draft stays as it is."),
    make("ol", {}, ...lessons.map(item)),
  );
  dialog.onclose = (): void => {
    dialog.remove();
  };
  dialog.setAttribute("closedby", "any");
  document.body.append(dialog);
  dialog.showModal();
}
