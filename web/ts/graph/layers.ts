// The layered layout of one band, by dagre.

import { graphlib, layout } from "@dagrejs/dagre";
import { type Box, type Graph, type Point, ROW_HEIGHT, type Route, rows } from "./data";

/** Of the monospaced type in graph.css. */
const CHARACTER_WIDTH = 7.25;
const SMALL_CHARACTER_WIDTH = 6.65;
/** Between two rows of nodes, besides the row of labels in its middle. */
export const ROW_GAP = 30;

/** Keyed by their indices in the graph. */
export interface Band {
  height: number;
  nodes: Map<number, Box>;
  groups: Map<number, Box>;
  /** The edges that end in the band. One from another band is routed only from its label on. */
  edges: Map<number, Route>;
}

/** Centres the band on x = 0, with its top at `top`. */
export function layOut({ nodes, edges, groups }: Graph, members: number[], top: number): Band {
  const graph = new graphlib.Graph({ multigraph: true, compound: true });
  const whole = { ranksep: ROW_GAP, nodesep: 28, edgesep: 18, width: 0, height: 0 };
  graph.setGraph(whole);

  // The library writes its results into the objects that it is given.
  const [nodeBoxes, groupBoxes] = [new Map<number, Box>(), new Map<number, Box>()];
  const add = (id: string, width: number, height: number, group: number | null): Box => {
    const box = { x: 0, y: 0, width, height };
    graph.setNode(id, box);
    if (group === null) return box;
    const groupId = `group ${String(group)}`;
    if (!groupBoxes.has(group)) groupBoxes.set(group, add(groupId, 0, 0, groups[group]?.parent ?? null));
    graph.setParent(id, groupId);
    return box;
  };
  for (const index of members) {
    const node = nodes[index];
    if (!node) continue;
    const widths = rows(node).map(([, text]) => text.length * CHARACTER_WIDTH);
    nodeBoxes.set(index, add(String(index), Math.max(...widths) + 24, widths.length * ROW_HEIGHT + 12, node.group));
  }
  const routes = new Map<number, Point & { points: Point[] }>();
  for (const [index, { from, to, shape }] of edges.entries()) {
    if (!nodeBoxes.has(to)) continue;
    const start = nodeBoxes.has(from) ? String(from) : `entry of ${String(index)}`;
    if (!nodeBoxes.has(from)) add(start, 1, 1, nodes[to]?.group ?? null);
    const width = (shape?.length ?? 0) * SMALL_CHARACTER_WIDTH;
    const route = { width, height: ROW_HEIGHT, labelpos: "c", x: 0, y: 0, points: [] };
    graph.setEdge(start, String(to), route, String(index));
    routes.set(index, route);
  }
  layout(graph);

  // Mirrored, because the library tends to put the first operand on the right.
  const moved = ({ x, y }: Point): Point => ({ x: whole.width / 2 - x, y: top + y });
  const movedBoxes = (boxes: Map<number, Box>): Map<number, Box> =>
    new Map([...boxes].map(([index, box]) => [index, { ...moved(box), width: box.width, height: box.height }]));
  return {
    height: whole.height,
    nodes: movedBoxes(nodeBoxes),
    groups: movedBoxes(groupBoxes),
    edges: new Map([...routes].map(([index, route]) => [index, { points: route.points.map(moved), label: moved(route) }])),
  };
}
