// The graph on screen. This bundle is fetched when the graph is first opened; web/src/app/view/graph/canvas.rs drives it.

import { Camera } from "./camera";
import type { Graph, Layout } from "./data";
import { type Picture, draw, svg } from "./draw";
import { Walk } from "./walk";

/** The same as in docs/limits.md. */
const LAYOUT_MS = 30_000;
const ZOOM_STEP = 1.4;
const PAN_PIXELS = 120;
const PAN_KEYS: Record<string, [number, number]> = {
  ArrowLeft: [-PAN_PIXELS, 0],
  ArrowRight: [PAN_PIXELS, 0],
  ArrowUp: [0, -PAN_PIXELS],
  ArrowDown: [0, PAN_PIXELS],
};

interface Shown {
  graph: Graph;
  layout: Layout;
  picture: Picture;
  walk: Walk;
}

export class Canvas {
  private readonly scene = svg("g", {});
  private readonly frame = svg("svg", { role: "group", "aria-label": "Nodes", "aria-describedby": "graph-keys" }, this.scene);
  private readonly camera = new Camera(this.frame, this.scene);
  private shown?: Shown;
  private pending?: { worker: Worker; deadline: number };
  private marks: { picked?: number; related: Set<number> } = { related: new Set() };
  /** The one node that Tab stops at. */
  private current = 0;

  constructor(
    host: HTMLElement,
    private readonly workerUrl: string,
    private readonly onPick: (line: number) => void,
    private readonly onLaidOut: (succeeded: boolean) => void,
  ) {
    host.replaceChildren(this.frame);
    this.frame.addEventListener("click", ({ target }) => {
      const node = this.shown?.picture.nodes.findIndex((element) => element.contains(target as Node)) ?? -1;
      if (node >= 0) this.pick(node);
    });
    host.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event)) event.preventDefault();
    });
    host.addEventListener("focusin", ({ target }) => {
      if ((target as Element).matches(":focus-visible")) this.reveal([this.current]);
    });
    // Selecting an op opens the inspector, which may take the room that the node was in.
    new ResizeObserver(() => {
      if (host.isConnected && !this.pending) this.showMarks();
    }).observe(host);
  }

  /** The last picture stays until the new one is laid out. */
  show(drawing: string): void {
    this.stop();
    const { graph, classes } = JSON.parse(drawing) as { graph: Graph; classes: string[] };
    const finish = (layout?: Layout): void => {
      this.stop();
      if (layout) this.present({ graph, layout, picture: draw(graph, classes, layout), walk: new Walk(graph, layout) });
      else this.scene.replaceChildren();
      this.onLaidOut(layout !== undefined);
    };
    const worker = new Worker(this.workerUrl);
    worker.onmessage = ({ data }: MessageEvent<Layout>): void => {
      finish(data);
    };
    worker.onerror = (event): void => {
      event.preventDefault();
      finish();
    };
    worker.postMessage(graph);
    this.pending = { worker, deadline: window.setTimeout(finish, LAYOUT_MS) };
  }

  /** Abandons the layout that is under way. */
  stop(): void {
    this.pending?.worker.terminate();
    clearTimeout(this.pending?.deadline);
    this.pending = undefined;
  }

  mark(picked: number | undefined, related: Uint32Array): void {
    this.marks = { picked, related: new Set(related) };
    if (!this.pending) this.showMarks();
  }

  zoom(steps: number): void {
    this.camera.zoomBy(ZOOM_STEP ** steps);
  }

  fit(): void {
    if (this.shown) this.camera.fit(this.shown.layout.bounds);
  }

  private present(shown: Shown): void {
    const hadFocus = this.frame.contains(document.activeElement);
    this.shown = shown;
    this.scene.replaceChildren(shown.picture.root);
    const highest = shown.layout.nodes.reduce((best, box) => (box.y < best.y ? box : best), shown.layout.bounds);
    this.camera.open(shown.layout.bounds, highest.x);
    this.moveTo(Math.max(shown.layout.nodes.indexOf(highest), 0));
    this.showMarks();
    if (hadFocus) shown.picture.nodes[this.current]?.focus({ preventScroll: true });
  }

  private showMarks(): void {
    if (!this.shown) return;
    const { graph, picture } = this.shown;
    const { picked, related } = this.marks;
    const isMarked = (line: number): boolean => line === picked || related.has(line);
    const where = (test: (line: number, covers: number[]) => boolean): number[] =>
      graph.nodes.flatMap(({ line, covers }, index) => (test(line, covers) ? [index] : []));
    const pickedNodes = where((line) => line === picked);
    const lit = where((line, covers) => isMarked(line) || covers.some(isMarked));
    picture.nodes.forEach((element, index) => {
      const isRelated = lit.includes(index) && !pickedNodes.includes(index);
      element.setAttribute("aria-pressed", String(pickedNodes.includes(index)));
      element.classList.toggle("related", isRelated);
      element.ariaDescription = isRelated ? "Related to the selected op" : null;
    });
    graph.edges.forEach(({ from, to }, index) => {
      picture.edges[index]?.classList.toggle("lit", pickedNodes.includes(from) || pickedNodes.includes(to));
    });
    // A shared constant lights up all of its users, so an op's own nodes come first.
    const own = where(isMarked);
    const wanted = [pickedNodes, own, lit].find((nodes) => nodes.length > 0) ?? [];
    if (wanted[0] === undefined) return;
    if (!wanted.includes(this.current)) this.moveTo(wanted[0]);
    this.reveal([this.current, ...wanted]);
  }

  private reveal(nodes: number[]): void {
    const [first, ...others] = nodes.flatMap((node) => this.shown?.layout.nodes[node] ?? []);
    if (first) this.camera.reveal(first, others);
  }

  private moveTo(node: number): void {
    this.shown?.picture.nodes[this.current]?.setAttribute("tabindex", "-1");
    this.shown?.picture.nodes[node]?.setAttribute("tabindex", "0");
    this.current = node;
  }

  private pick(node: number): void {
    const line = this.shown?.graph.nodes[node]?.line;
    // While a layout is under way, the lines of the picture are those of another text.
    if (line === undefined || this.pending) return;
    this.moveTo(node);
    this.onPick(line);
  }

  /** Says whether the key meant anything. */
  private press({ key, shiftKey }: KeyboardEvent): boolean {
    const pan = shiftKey ? PAN_KEYS[key] : undefined;
    if (pan) this.camera.panBy(...pan);
    else if (key === "+" || key === "=") this.zoom(1);
    else if (key === "-") this.zoom(-1);
    else if (key === "0") this.fit();
    else if (key === "Enter" || key === " ") this.pick(this.current);
    else {
      const next = this.shown?.walk.step(this.current, key);
      if (next === undefined) return false;
      this.moveTo(next);
      this.shown?.picture.nodes[next]?.focus({ preventScroll: true });
      this.reveal([next]);
    }
    return true;
  }
}
