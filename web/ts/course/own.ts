// A teacher's own lesson: has reader.ts read it, in a worker that ends with that job.

import type { Answer, Question } from "./reader";

const PATIENCE_MS = 20_000;

export function readOwn(readerUrl: string, question: Question): Promise<Answer> {
  return new Promise((resolve) => {
    const worker = new Worker(readerUrl);
    const finish = (answer: Answer): void => {
      clearTimeout(deadline);
      worker.terminate();
      resolve(answer);
    };
    const deadline = setTimeout(finish, PATIENCE_MS, { problem: `was not read within ${String(PATIENCE_MS / 1000)} seconds` });
    worker.onmessage = (event: MessageEvent<Answer>): void => {
      finish(event.data);
    };
    worker.onerror = (): void => {
      finish({ problem: "could not be read, since the reader of lessons was not fetched. Check your connection" });
    };
    worker.postMessage(question);
  });
}
