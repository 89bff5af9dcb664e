// What the course can ask of the page. The other side is src/page/course.rs.

export type OnRequest = (verb: string, text: string, reply: (text: string | undefined) => void) => void;

/** A permalink's state, of which the course reads only this. */
export interface State {
  source: string;
  pipeline: string;
}

export class Host {
  constructor(private readonly onRequest: OnRequest) {}

  /** The scene that the page is in, which it remembers through a reload and Back. */
  scene(): Promise<string | undefined> {
    return this.request("scene");
  }

  /** Shows a scene as the user left it, or else its `original`. True if the two differ. */
  async enter(scene: string, original: State): Promise<boolean> {
    return (await this.request("enter", JSON.stringify([scene, original]))) !== undefined;
  }

  /** Whether the scene that is shown differs from its `original`. */
  async isEdited(original: State): Promise<boolean> {
    return (await this.request("is-edited", JSON.stringify(original))) !== undefined;
  }

  /** Replaces the text of the scene that is shown, as a step that can be undone. */
  async restart(original: State): Promise<void> {
    await this.request("restart", JSON.stringify(original));
  }

  /** False if the run has no op at that path. */
  async select(path: string): Promise<boolean> {
    return (await this.request("select", path)) !== undefined;
  }

  /** What is wrong with the answer, which is empty if it is right; undefined if the worker is gone. */
  judge(submission: object): Promise<string | undefined> {
    return this.request("judge", JSON.stringify(submission));
  }

  close(): void {
    void this.request("close");
  }

  /** Says why the lesson cannot be shown, and shows the draft in its place. */
  giveUp(problem: string): void {
    void this.request("give-up", problem);
  }

  /** Says what went wrong, in a lesson or outside one, and changes nothing. */
  warn(problem: string): void {
    void this.request("warn", problem);
  }

  private request(verb: string, text = ""): Promise<string | undefined> {
    return new Promise((reply) => {
      this.onRequest(verb, text, reply);
    });
  }
}
