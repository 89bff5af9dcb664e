// Which of a lesson's scenes is in the workbench. The page keeps the edits to each.

import type { Host, State } from "./host";
import { type Lesson, MAIN } from "./lesson";

export class Scenes extends EventTarget {
  current = MAIN;
  hasEnded = false;
  /** Whether the current scene opened with edits made earlier. */
  hasEarlierEdits = false;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly lesson: Lesson,
    private readonly host: Host,
  ) {
    super();
  }

  /** Goes to the scene that the page was in before a reload or Back. */
  resume(): Promise<void> {
    return this.inTurn(async () => {
      const scene = await this.host.scene();
      await this.show(scene !== undefined && Object.hasOwn(this.lesson.scenes, scene) ? scene : MAIN);
    });
  }

  enter(name: string): Promise<void> {
    return this.inTurn(async () => {
      if (name !== this.current) await this.show(name);
    });
  }

  /** Shows the lesson's own text of a scene. Any edits give way in a step that can be undone. */
  restart(name: string): Promise<void> {
    return this.inTurn(async () => {
      if (name !== this.current) await this.show(name);
      const original = await this.original(name);
      const isEdited = await this.host.isEdited(original);
      if (this.hasEnded) return;
      if (isEdited) await this.host.restart(original);
      this.arrive(name, false);
    });
  }

  async isEdited(): Promise<boolean> {
    return this.host.isEdited(await this.original(this.current));
  }

  async original(name: string): Promise<State> {
    const { module, example = "", pipeline = "" } = this.lesson.scenes[name] ?? {};
    if (module !== undefined) return { source: module, pipeline };
    const response = await fetch(`examples/${example}`).catch(() => undefined);
    if (!response?.ok) throw new Error("This module could not be fetched. Are you offline?");
    return { source: await response.text(), pipeline };
  }

  /** One change of scene at a time, so that `current` is always the one that the page shows. */
  private inTurn(change: () => Promise<void>): Promise<void> {
    const turn = this.lastTurn.then(change);
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  private async show(name: string): Promise<void> {
    const original = await this.original(name);
    // A fetch can outlast the visit to its lesson.
    if (!this.hasEnded) this.arrive(name, await this.host.enter(name, original));
  }

  private arrive(name: string, hasEarlierEdits: boolean): void {
    this.current = name;
    this.hasEarlierEdits = hasEarlierEdits;
    this.dispatchEvent(new Event("change"));
  }
}
