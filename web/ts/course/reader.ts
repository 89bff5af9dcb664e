// The worker that reads a teacher's own lesson. A stranger's text may take the parsers long, and few visits need them.
//
// A link holds `v1.`, and then the lesson's file in a zlib stream, in base64url without padding.

import { Mistake } from "./format/field";
import { readLesson } from "./format/read";
import { type Content, LESSON_BYTES } from "./lesson";

declare const EXAMPLES: string[];

export type Question = { text: string } | { packed: string };
/** A problem is the rest of a sentence that starts with what was opened. */
export type Answer = { content: Content; packed: string } | { problem: string };

const VERSION = "v1.";

class Refusal extends Error {}

const tooLarge = (): Refusal => new Refusal(`is larger than a lesson’s limit of ${String(LESSON_BYTES >> 20)} MiB`);

async function pack(text: string): Promise<string> {
  const file = new Blob([text]);
  if (file.size > LESSON_BYTES) throw tooLarge();
  const deflated = new Uint8Array(await new Response(file.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
  const base64 = btoa(Array.from(deflated, (byte) => String.fromCharCode(byte)).join(""));
  return VERSION + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(packed: string): Promise<string> {
  if (!packed.startsWith(VERSION)) throw new Refusal("comes from a newer Stepdown");
  let size = 0;
  const withinLimit = new TransformStream<BufferSource, BufferSource>({
    transform(chunk, controller): void {
      size += chunk.byteLength;
      if (size > LESSON_BYTES) throw tooLarge();
      controller.enqueue(chunk);
    },
  });
  try {
    const binary = atob(packed.slice(VERSION.length).replaceAll("-", "+").replaceAll("_", "/"));
    const deflated = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
    return await new Response(deflated.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(withinLimit)).text();
  } catch {
    throw size > LESSON_BYTES ? tooLarge() : new Refusal("is damaged or cut short. Ask for the link again, or for the file");
  }
}

async function answer(question: Question): Promise<Answer> {
  try {
    const [text, packed] = "text" in question ? [question.text, await pack(question.text)] : [await unpack(question.packed), question.packed];
    return { content: readLesson(text, EXAMPLES), packed };
  } catch (error) {
    if (error instanceof Mistake) return { problem: `has a mistake on ${error.message}` };
    return { problem: error instanceof Refusal ? error.message : `could not be read: ${String(error)}` };
  }
}

addEventListener("message", (event: MessageEvent<Question>) => {
  void answer(event.data).then((reply) => {
    postMessage(reply);
  });
});
