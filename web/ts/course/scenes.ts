// Which of a lesson's scenes is in the workbench. Edits to a scene are kept while another one is shown.

import type { Host, State } from "./host";
import { type Lesson, MAIN, exerciseScene } from "./lesson";

export class Scenes extends EventTarget {
  current = MAIN;
  hasEnded = false;
  private readonly edited = new Map<string, State>();

  constructor(
    private readonly lesson: Lesson,
    private readonly host: Host,
  ) {
    super();
  }

  /** After a reload or Back, the page already has a text, and only that tells which scene it was. */
  async resume(): Promise<void> {
    const state = await this.host.state();
    if (!state?.source && !state?.pipeline) return this.restart(MAIN);
    const scenes = Object.entries(this.lesson.scenes);
    const untouched = scenes.find(([, scene]) => scene.pipeline === state.pipeline && (scene.module ?? state.source) === state.source);
    this.arrive(untouched?.[0] ?? exerciseScene(this.lesson));
  }

  async enter(name: string): Promise<void> {
    if (name !== this.current) await this.show(name, this.edited.get(name) ?? (await this.original(name)));
  }

  async restart(name: string): Promise<void> {
    await this.show(name, await this.original(name));
  }

  async original(name: string): Promise<State> {
    const { module, example = "", pipeline = "" } = this.lesson.scenes[name] ?? {};
    if (module !== undefined) return { source: module, pipeline };
    const response = await fetch(`examples/${example}`).catch(() => undefined);
    if (!response?.ok) throw new Error("This module could not be fetched. Are you offline?");
    return { source: await response.text(), pipeline };
  }

  private async show(name: string, state: State): Promise<void> {
    // A fetch can outlast the visit to its lesson.
    if (this.hasEnded) return;
    const left = await this.host.state();
    if (left?.source) this.edited.set(this.current, left);
    await this.host.show(state);
    this.arrive(name);
  }

  private arrive(name: string): void {
    this.current = name;
    this.dispatchEvent(new Event("change"));
  }
}
