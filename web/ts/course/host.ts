// What the course can ask of the page. The other side is app/course.rs.

export type OnRequest = (verb: string, text: string, reply: (text: string | undefined) => void) => void;

/** A permalink's state, of which the course reads only this. */
export interface State {
  source: string;
  pipeline: string;
}

export class Host {
  constructor(private readonly onRequest: OnRequest) {}

  async state(): Promise<State | undefined> {
    const json = await this.request("state");
    return json === undefined ? undefined : (JSON.parse(json) as State);
  }

  async show(state: State): Promise<void> {
    await this.request("show", JSON.stringify(state));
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

  private request(verb: string, text = ""): Promise<string | undefined> {
    return new Promise((reply) => {
      this.onRequest(verb, text, reply);
    });
  }
}
