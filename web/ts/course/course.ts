// The pane that shows a lesson beside the workbench.

import { Copy } from "../clipboard";
import { readText } from "../editor/files";
import { button, closeButton, make } from "./dom";
import { type Attempt, exerciseForm } from "./exercise";
import { Host, type OnRequest } from "./host";
import { ADDRESS_BYTES, LESSON_BYTES, type Lesson, MAIN, addressOf, exerciseScene } from "./lesson";
import { showList } from "./list";
import { readOwn } from "./own";
import { Progress } from "./progress";
import { drawProse } from "./prose";
import { Scenes } from "./scenes";

declare const LESSONS: Lesson[];
const lessons = LESSONS;

/** As in course.css. In a narrower window the workbench is under the lesson. */
const STACKED = matchMedia("(width < 1100px)");

const TOO_LONG = "would make a link of over 1 MiB, which Firefox does not open. Elide its large constants, or name an example.";

export class Course {
  private readonly host: Host;
  private readonly pane = make("aside", { className: "lesson", ariaLabel: "Lesson" });
  private readonly problem = make("p", { className: "lesson-problem", role: "alert" });
  private readonly wayBack = button("↑ Back to the lesson", this.goBack.bind(this), "button primary lesson-return");
  /** Where the reader was when the page scrolled away to the workbench. */
  private leftAt: HTMLElement | undefined;
  private shown: { lesson: Lesson; scenes: Scenes } | undefined;
  private readonly progress: Progress;
  /** Counts what has been opened or closed, so that a lesson that was slow to read does not replace a later one. */
  private turn = 0;

  constructor(
    onRequest: OnRequest,
    private readonly readerUrl: string,
    isEmbedded: boolean,
  ) {
    this.host = new Host(onRequest);
    this.progress = new Progress(!isEmbedded);
    const onSight = (entries: IntersectionObserverEntry[]): void => {
      this.wayBack.hidden = entries.at(-1)?.isIntersecting ?? true;
    };
    new IntersectionObserver(onSight, { rootMargin: "-50% 0px 0px" }).observe(this.pane);
  }

  element(): HTMLElement {
    return this.pane;
  }

  showList(): void {
    showList(lessons, this.shown?.lesson, this.progress, (file) => {
      readText(file, LESSON_BYTES, () => undefined).then(
        (text) => this.openFile(file.name, text),
        (error: unknown) => {
          this.host.warn(`${file.name} ${messageOf(error)}`);
        },
      );
    });
  }

  /** `packed` is the text of a teacher's own lesson, as its link holds it. */
  async open(name: string, packed: string | undefined): Promise<void> {
    this.close();
    if (packed === undefined) {
      const lesson = lessons.find((lesson) => lesson.name === name);
      if (lesson) this.show(lesson);
      else this.host.giveUp(`There is no lesson called “${name}”. Lessons, at the top, lists them all.`);
      return;
    }
    const { turn } = this;
    this.pane.replaceChildren(make("div", { className: "lesson-bar" }, make("p", { role: "status" }, "Reading the lesson")));
    const answer = await readOwn(this.readerUrl, { packed });
    if (turn !== this.turn) return;
    if ("problem" in answer) this.host.giveUp(`The lesson in this link ${answer.problem}.`);
    else this.show({ ...answer.content, name, packed });
  }

  /** A file opens by way of its link, so that a reload and Back find it, and the address bar has it to hand on. */
  async openFile(name: string, text: string): Promise<void> {
    const { turn } = this;
    const answer = await readOwn(this.readerUrl, { text });
    if (turn !== this.turn) return;
    if ("problem" in answer) this.host.warn(`${name} ${answer.problem}.`);
    else if (linkTo({ name, packed: answer.packed }).length > ADDRESS_BYTES) this.host.warn(`${name} ${TOO_LONG}`);
    else location.hash = addressOf({ name, packed: answer.packed });
  }

  close(): void {
    if (this.shown) this.shown.scenes.hasEnded = true;
    this.shown = undefined;
    this.turn++;
  }

  private show(lesson: Lesson): void {
    const scenes = new Scenes(lesson, this.host);
    this.shown = { lesson, scenes };
    const title = make("h2", { tabIndex: -1 }, lesson.title);
    const exercise = exerciseForm(lesson, scenes, this.host, this.progress, this.attempt);
    const text = make("div", { className: "lesson-text" }, title, drawProse(lesson.text, lesson), exercise, neighbours(lesson));
    text.onclick = (event): void => {
      this.follow(event, lesson, scenes);
    };
    this.problem.replaceChildren();
    this.leftAt = title;
    this.pane.replaceChildren(this.bar(lesson), this.editsNote(scenes), text, this.problem, this.wayBack);
    void this.begin(scenes, title);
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
    const about = lesson.packed === undefined ? [make("p", {}, position)] : [make("p", {}, "A teacher’s lesson"), this.linkButton(lesson)];
    return make("div", { className: "lesson-bar" }, ...about, close);
  }

  private linkButton(lesson: Lesson): HTMLElement {
    const copy = button("Copy its link", async () => {
      if (await new Copy().finish(linkTo(lesson))) {
        copy.textContent = "Link copied";
      } else {
        history.replaceState(history.state, "", addressOf(lesson));
        this.problem.textContent = "The browser withholds the clipboard. The link is in the address bar.";
      }
    });
    return Object.assign(copy, { title: "The link holds the whole lesson, without your edits. Nothing is uploaded.", ariaLive: "polite" });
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

  /**
   * A link names a scene, an op, or both. One that names its scene promises what that run does, such as an error, so it undoes
   * a Fix or an edit there. Work on the exercise is left alone.
   */
  private follow(event: Event, lesson: Lesson, scenes: Scenes): void {
    const link = (event.target as Element).closest<HTMLElement>(".lesson-link");
    if (!link) return;
    event.preventDefault();
    const { scene = MAIN, op } = link.dataset;
    void this.attempt(async () => {
      const isAnswer = scene === exerciseScene(lesson) && ["module", "pipeline"].includes(lesson.exercise?.rules.kind ?? "");
      await (link.dataset.scene && !isAnswer ? scenes.restart(scene) : scenes.enter(scene));
      if (!op || (await this.host.select(op))) return;
      if (await scenes.isEdited()) {
        const restore = button("Restore the lesson’s text", () => this.attempt(() => scenes.restart(scene)));
        this.problem.replaceChildren("That op is not there with this module and pipeline. ", restore);
      } else {
        this.problem.textContent = `The link “${link.textContent}” leads to ${op}, which the run of the scene ${scene} lacks.`;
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
    this.problem.textContent = messageOf(error);
  };

  private goBack(): void {
    this.leftAt?.scrollIntoView({ block: "center" });
    this.leftAt?.focus();
  }
}

const linkTo = (lesson: Pick<Lesson, "name" | "packed">): string => location.origin + location.pathname + addressOf(lesson);

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** By then the page has drawn what was asked of it, and the editor has done its own scrolling. */
async function drawn(): Promise<void> {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

function neighbours(lesson: Lesson): HTMLElement | "" {
  const index = lessons.indexOf(lesson);
  if (index < 0) return "";
  const link = (label: string, to: Lesson | undefined): HTMLElement | string =>
    to ? make("a", { href: addressOf(to) }, make("small", {}, label), " ", to.title) : "";
  return make("nav", { ariaLabel: "Other lessons" }, link("Previous", lessons[index - 1]), link("Next", lessons[index + 1]));
}
