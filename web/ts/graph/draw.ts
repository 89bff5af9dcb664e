// A laid-out graph as SVG. Every name goes in as a text node.

import { type Box, type Graph, type GraphNode, type Layout, type Point, ROW_HEIGHT, rows } from "./data";

const CORNER_RADIUS = 20;

type Attributes = Record<string, string | number>;

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes,
  ...children: (Node | string)[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export interface Picture {
  root: SVGGElement;
  nodes: SVGGElement[];
  edges: SVGGElement[];
}

export function draw(graph: Graph, classes: string[], layout: Layout): Picture {
  const groups = graph.groups.flatMap(({ title }, index) => {
    const [box, start] = [layout.groups[index], layout.titles[index]];
    return box && start ? [drawGroup(title, box, start)] : [];
  });
  const edges = layout.edges.map(({ points, label }, index) => drawEdge(graph.edges[index]?.shape, points, label));
  const results = new Map(graph.edges.filter(({ shape }) => shape).map(({ from, shape }) => [from, shape]));
  const nodes = graph.nodes.flatMap((node, index) => {
    const box = layout.nodes[index];
    return box ? [drawNode(node, classes[index] ?? "", box, results.get(index))] : [];
  });
  const tip = { id: "graph-arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8 };
  const arrow = svg("marker", { ...tip, orient: "auto", markerUnits: "userSpaceOnUse" }, svg("path", { d: "M0 0l8 4-8 4z" }));
  return { root: svg("g", {}, arrow, svg("g", { "aria-hidden": "true" }, ...groups, ...edges), ...nodes), nodes, edges };
}

function rectangle({ x, y, width, height }: Box, attributes: Attributes): SVGRectElement {
  return svg("rect", { x: x - width / 2, y: y - height / 2, width, height, ...attributes });
}

function drawGroup(title: string, box: Box, start: Point): SVGGElement {
  return svg("g", { class: "graph-group" }, rectangle(box, { rx: 10 }), svg("text", { ...start }, title));
}

function drawNode(node: GraphNode, dialect: string, box: Box, result?: string | null): SVGGElement {
  const lines = rows(node);
  const top = box.y - ((lines.length - 1) * ROW_HEIGHT) / 2;
  const name = [...lines.map(([, text]) => text), result && `gives ${result}`, `line ${String(node.line + 1)}`];
  const radius = node.op === null ? box.height / 2 : 6;
  return svg(
    "g",
    { class: `graph-node ${dialect}`, role: "button", tabindex: -1, "aria-label": name.filter(Boolean).join(", ") },
    rectangle({ ...box, width: box.width + 10, height: box.height + 10 }, { class: "ring", rx: radius + 5 }),
    rectangle(box, { class: "box", rx: radius }),
    ...lines.map(([kind, text], row) => svg("text", { class: kind, x: box.x, y: top + row * ROW_HEIGHT }, text)),
  );
}

function drawEdge(shape: string | null | undefined, points: Point[], label: Point): SVGGElement {
  const path = svg("path", { d: curve(points), "marker-end": "url(#graph-arrow)" });
  if (!shape) return svg("g", { class: "graph-edge control" }, path);
  return svg("g", { class: "graph-edge" }, path, svg("text", { ...label }, shape));
}

/** A line through the points, with its corners rounded. */
function curve(points: Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const towards = (corner: Point, other: Point): string => {
    const [x, y] = [other.x - corner.x, other.y - corner.y];
    const share = Math.min(0.5, CORNER_RADIUS / Math.hypot(x, y));
    return at({ x: corner.x + x * share, y: corner.y + y * share });
  };
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${at(point)}`;
    return after ? `L${towards(point, before)}Q${at(point)} ${towards(point, after)}` : `L${at(point)}`;
  });
  return steps.join("");
}
