// Cuts a large graph into bands, which are laid out apart and then stacked. The library recurses once for each layer and
// routes a long edge through every layer that it passes, and a model has a thousand layers.

import type { Graph } from "./data";

const FEWEST_NODES = 80;
const MOST_NODES = 200;
/** What it costs to cut a region in two, in edges. */
const REGION_COST = 1000;

/** The nodes of each band, from the top. */
export function bands(graph: Graph): number[][] {
  const order = readingOrder(graph);
  const costs = cutCosts(graph, order);
  const cheapest = (from: number, to: number): number => costs.indexOf(Math.min(...costs.slice(from, to)), from);
  const found = [];
  let start = 0;
  while (order.length - start > MOST_NODES) {
    let end = cheapest(start + FEWEST_NODES, start + MOST_NODES);
    // Nodes in boxes take far longer to lay out, so a region that must be cut anyway is cut into short bands.
    if ((costs[end] ?? 0) >= REGION_COST) end = cheapest(start + FEWEST_NODES / 4, start + MOST_NODES / 4);
    found.push(order.slice(start, end));
    start = end;
  }
  return [...found, order.slice(start)];
}

/** The order of the text, except that a node without inputs, such as a weight, waits for its first user. */
function readingOrder({ nodes, edges }: Graph): number[] {
  const hasInput = new Set(edges.map(({ to }) => to));
  const firstUser = new Map<number, number>();
  for (const { from, to } of edges) {
    const canWait = !hasInput.has(from) && nodes[from]?.group === nodes[to]?.group;
    if (canWait) firstUser.set(from, Math.min(to, firstUser.get(from) ?? to));
  }
  const place = (node: number): number => (firstUser.get(node) ?? node + 0.5) - 0.5;
  return [...nodes.keys()].sort((one, other) => place(one) - place(other));
}

/** For each place in `order`, the edges that a cut before it would sever. */
function cutCosts({ nodes, edges }: Graph, order: number[]): number[] {
  const places = new Map(order.map((node, place) => [node, place]));
  const changes = order.map(() => 0);
  for (const { from, to } of edges) {
    const ends = [places.get(from) ?? 0, places.get(to) ?? 0];
    const [opens, closes] = [Math.min(...ends) + 1, Math.max(...ends) + 1];
    changes[opens] = (changes[opens] ?? 0) + 1;
    changes[closes] = (changes[closes] ?? 0) - 1;
  }
  let severed = 0;
  return order.map((node, place) => {
    severed += changes[place] ?? 0;
    return severed + (nodes[node]?.group === null ? 0 : REGION_COST);
  });
}
