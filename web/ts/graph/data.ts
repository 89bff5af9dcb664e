// What the core says of a graph (core/src/session/graph), and what the layout adds to it.

export interface GraphNode {
  op: string | null;
  title: string;
  detail: string;
  constants: string;
  line: number;
  covers: number[];
  group: number | null;
}

export interface Graph {
  nodes: GraphNode[];
  edges: { from: number; to: number; shape: string | null }[];
  groups: { title: string; parent: number | null }[];
}

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are its centre. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface Route {
  points: Point[];
  label: Point;
}

/** Its lists are in step with the graph's. A group none of whose nodes is drawn has no box. */
export interface Layout {
  bounds: Box;
  nodes: Box[];
  edges: Route[];
  groups: (Box | undefined)[];
  /** The left end of each group's title. */
  titles: (Point | undefined)[];
}

export const ROW_HEIGHT = 16;

/** A node's lines of text, each with its class. */
export function rows(node: GraphNode): [string, string][] {
  const all: [string, string][] = [
    ["title", node.title],
    ["detail", node.detail],
    ["constants", node.constants && `with ${node.constants}`],
  ];
  return all.filter(([, text]) => text);
}

/** The smallest box that holds all of these. */
export function around(boxes: Box[]): Box {
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, right] = [Math.min(left, x - width / 2), Math.max(right, x + width / 2)];
    [top, bottom] = [Math.min(top, y - height / 2), Math.max(bottom, y + height / 2)];
  }
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}
