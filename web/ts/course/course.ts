// The pane that shows a lesson beside the workbench.

import { button, closeButton, make } from "./dom";
import { type Attempt, exerciseForm } from "./exercise";
import { Host, type OnRequest } from "./host";
import { type Lesson, MAIN, addressOf } from "./lesson";
import { showList } from "./list";
import { Scenes } from "./scenes";

declare const LESSONS: Lesson[];
const lessons = LESSONS;

/** As in course.css. In a narrower window the workbench is under the lesson. */
const STACKED = matchMedia("(width < 1100px)");

export class Course {
  private readonly host: Host;
  private readonly pane = make("aside", { className: "lesson", ariaLabel: "Lesson" });
  private readonly problem = make("p", { className: "lesson-problem", role: "alert" });
  private readonly wayBack = button("↑ Back to the lesson", this.goBack.bind(this), "button primary lesson-return");
  /** Where the reader was when the page scrolled away to the workbench. */
  private leftAt: HTMLElement | undefined;
  private shown: { lesson: Lesson; scenes: Scenes } | undefined;

  constructor(onRequest: OnRequest) {
    this.host = new Host(onRequest);
    const onSight = (entries: IntersectionObserverEntry[]): void => {
      this.wayBack.hidden = entries.at(-1)?.isIntersecting ?? true;
    };
    new IntersectionObserver(onSight, { rootMargin: "-50% 0px 0px" }).observe(this.pane);
  }

  element(): HTMLElement {
    return this.pane;
  }

  showList(): void {
    showList(lessons, this.shown?.lesson);
  }

  open(name: string): boolean {
    this.close();
    const lesson = lessons.find((lesson) => lesson.name === name);
    if (!lesson) return false;
    const scenes = new Scenes(lesson, this.host);
    this.shown = { lesson, scenes };
    const title = make("h2", { tabIndex: -1 }, lesson.title);
    const exercise = exerciseForm(lesson, scenes, this.host, this.attempt);
    const text = make("div", { className: "lesson-text" }, title, make("div", { innerHTML: lesson.html }), exercise, neighbours(lesson));
    text.onclick = (event): void => {
      this.follow(event, scenes);
    };
    this.problem.replaceChildren();
    this.leftAt = title;
    this.pane.replaceChildren(this.bar(lesson), this.editsNote(scenes), text, this.problem, this.wayBack);
    void this.begin(scenes, title);
    return true;
  }

  close(): void {
    if (this.shown) this.shown.scenes.hasEnded = true;
    this.shown = undefined;
  }

  private async begin(scenes: Scenes, title: HTMLElement): Promise<void> {
    await scenes.resume().catch(this.report);
    await drawn();
    title.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  private bar(lesson: Lesson): HTMLElement {
    const position = `Lesson ${String(lessons.indexOf(lesson) + 1)} of ${String(lessons.length)}`;
    const close = closeButton("Close the lesson, and go back to my draft", this.host.close.bind(this.host));
    return make("div", { className: "lesson-bar" }, make("p", {}, position), close);
  }

  /** The prose is about the lesson's own text, so the reader is told when the workbench opens with another. */
  private editsNote(scenes: Scenes): HTMLElement {
    const discard = button("Show the original", () => this.attempt(() => scenes.restart(scenes.current)));
    const note = make("p", { className: "lesson-edits", hidden: true }, "You edited this module.", discard);
    scenes.addEventListener("change", () => {
      note.hidden = !scenes.hasEarlierEdits;
    });
    return note;
  }

  /** A link names a scene, an op, or both. */
  private follow(event: Event, scenes: Scenes): void {
    const link = (event.target as Element).closest<HTMLElement>("a[data-scene]");
    if (!link) return;
    event.preventDefault();
    const { scene = MAIN, op } = link.dataset;
    void this.attempt(async () => {
      await scenes.enter(scene);
      if (op && !(await this.host.select(op))) {
        const restore = button("Restore the lesson’s text", () => this.attempt(() => scenes.restart(scene)));
        this.problem.replaceChildren("That op is not there with this module and pipeline. ", restore);
      }
    }, link);
  }

  private readonly attempt = async (action: Parameters<Attempt>[0], link?: HTMLElement): Promise<void> => {
    this.problem.replaceChildren();
    this.leftAt = link ?? this.pane.querySelector<HTMLElement>(".exercise .primary") ?? undefined;
    await action().catch(this.report);
    if (STACKED.matches && !this.problem.hasChildNodes()) {
      await drawn();
      const isInColumn = link?.dataset.op?.startsWith("input/") === false;
      document.querySelector(isInColumn ? ".columns" : "main")?.scrollIntoView();
    }
  };

  private readonly report = (error: unknown): void => {
    this.problem.textContent = error instanceof Error ? error.message : String(error);
  };

  private goBack(): void {
    this.leftAt?.scrollIntoView({ block: "center" });
    this.leftAt?.focus();
  }
}

/** By then the page has drawn what was asked of it, and the editor has done its own scrolling. */
async function drawn(): Promise<void> {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

function neighbours(lesson: Lesson): HTMLElement {
  const index = lessons.indexOf(lesson);
  const link = (label: string, to: Lesson | undefined): HTMLElement | string =>
    to ? make("a", { href: addressOf(to) }, make("small", {}, label), " ", to.title) : "";
  return make("nav", { ariaLabel: "Other lessons" }, link("Previous", lessons[index - 1]), link("Next", lessons[index + 1]));
}
