// Lays out each graph that it is sent. A large one takes seconds, so this is a worker.

import { bands } from "./bands";
import { type Box, type Graph, type Layout, ROW_HEIGHT, type Route, around } from "./data";
import { type Band, ROW_GAP, layOut } from "./layers";
import { placeTitle } from "./titles";

const LANE_WIDTH = 8;
const MARGIN = 24;
/** An edge that drops no further than this passes no row of nodes. */
const SHORT_DROP = 40;

type Parts = Omit<Layout, "bounds" | "titles">;

function place(graph: Graph): Layout {
  const layout: Parts = { nodes: [], edges: [], groups: [] };
  const bandOf: Band[] = [];
  let top = 0;
  for (const members of bands(graph)) {
    const band = layOut(graph, members, top);
    top += band.height + ROW_GAP / 2;
    for (const [index, box] of band.nodes) [layout.nodes[index], bandOf[index]] = [box, band];
    for (const [index, route] of band.edges) layout.edges[index] = route;
    for (const [index, box] of band.groups) layout.groups[index] = around([box, layout.groups[index] ?? box]);
  }

  // Each value that goes to a far band has a lane of its own, left of everything else.
  const drawn = extent(layout);
  const lanes = new Map<number, number>();
  for (const [index, { from, to }] of graph.edges.entries()) {
    const [source, route] = [layout.nodes[from], layout.edges[index]];
    if (!source || !route || bandOf[from] === bandOf[to]) continue;
    const row = [...(bandOf[from]?.nodes.values() ?? [])].filter(({ y }) => y === source.y);
    join(route, source, around(row), () => {
      if (!lanes.has(from)) lanes.set(from, drawn.x - drawn.width / 2 - MARGIN - lanes.size * LANE_WIDTH);
      return lanes.get(from) ?? 0;
    });
  }
  const { x, y, width, height } = extent(layout);
  const titles = layout.groups.map((box, index) => box && placeTitle(graph.groups[index]?.title ?? "", box, layout.edges));
  return { ...layout, titles, bounds: { x, y, width: width + 2 * MARGIN, height: height + 2 * MARGIN } };
}

/** Leads a route back to its source in another band. It runs sideways only in the gaps between rows. */
function join(route: Route, source: Box, row: Box, lane: () => number): void {
  const leaves = row.y + row.height / 2 + ROW_GAP / 4;
  const arrives = route.label.y - ROW_HEIGHT / 2 - ROW_GAP / 4;
  const isShort = arrives >= leaves && arrives - leaves <= SHORT_DROP;
  const across = isShort ? source.x : lane();
  const lead = [
    { x: source.x, y: source.y + source.height / 2 },
    { x: source.x, y: leaves },
    { x: across, y: leaves },
    { x: across, y: arrives },
    { x: route.label.x, y: arrives },
  ];
  route.points = [...lead, ...route.points.filter(({ y }) => y >= route.label.y)];
}

function extent({ nodes, edges, groups }: Parts): Box {
  const corners = edges.flatMap(({ points }) => points.map((point) => ({ ...point, width: 0, height: 0 })));
  return around([...nodes, ...groups.flatMap((box) => box ?? []), ...corners]);
}

addEventListener("message", (event: MessageEvent<Graph>) => {
  postMessage(place(event.data));
});
