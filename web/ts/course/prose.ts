// Draws a lesson's prose.

import { make } from "./dom";
import { type Lesson, type Prose, addressOf } from "./lesson";

export function drawProse(prose: Prose, lesson: Lesson): HTMLElement {
  const drawAll = (parts: Prose): DocumentFragment => {
    const fragment = new DocumentFragment();
    for (const part of parts) fragment.append(draw(part));
    return fragment;
  };
  const draw = (part: Prose[number]): Node | string => {
    if (typeof part === "string") return part;
    const children = drawAll(part.children);
    if ("target" in part) {
      const link = make("a", { href: addressOf(lesson), className: "lesson-link" }, children);
      if (part.target.scene) link.dataset.scene = part.target.scene;
      if (part.target.op) link.dataset.op = part.target.op;
      return link;
    }
    if ("address" in part) {
      const elsewhere = part.address.startsWith("#") ? {} : { target: "_blank", rel: "noreferrer", title: part.address };
      return make("a", { href: part.address, ...elsewhere }, children);
    }
    return part.start === undefined ? make(part.tag, {}, children) : make("ol", { start: part.start }, children);
  };
  return make("div", {}, drawAll(prose));
}
