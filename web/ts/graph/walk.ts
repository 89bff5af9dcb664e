// Where each key leads from a node.

import type { Graph, Layout } from "./data";

export class Walk {
  /** The nodes that the last step along an edge could have led to, from left to right. */
  private choices: number[] = [];

  constructor(
    private readonly graph: Graph,
    private readonly layout: Layout,
  ) {}

  /** `undefined` for a key that is not one of the walk's. */
  step(node: number, key: string): number | undefined {
    const { edges, nodes } = this.graph;
    switch (key) {
      case "ArrowDown":
        return this.follow(node, edges.flatMap(({ from, to }) => (from === node ? [to] : [])));
      case "ArrowUp":
        return this.follow(node, edges.flatMap(({ from, to }) => (to === node ? [from] : [])));
      case "ArrowLeft":
        return this.beside(node, -1);
      case "ArrowRight":
        return this.beside(node, 1);
      case "PageDown":
        return Math.min(node + 1, nodes.length - 1);
      case "PageUp":
        return Math.max(node - 1, 0);
      case "Home":
        return 0;
      case "End":
        return nodes.length - 1;
      default:
        return undefined;
    }
  }

  /** Goes to the end that is nearest in the text. */
  private follow(node: number, ends: number[]): number {
    if (ends.length > 0) this.choices = this.leftToRight(ends);
    return ends.sort((one, other) => Math.abs(one - node) - Math.abs(other - node))[0] ?? node;
  }

  /** Among the last step's choices, or where it had none, along the node's row. */
  private beside(node: number, direction: number): number {
    const boxes = this.layout.nodes;
    const row = boxes.flatMap(({ y }, index) => (y === boxes[node]?.y ? [index] : []));
    const among = this.choices.length > 1 && this.choices.includes(node) ? this.choices : this.leftToRight(row);
    return among[among.indexOf(node) + direction] ?? node;
  }

  private leftToRight(nodes: number[]): number[] {
    const x = (node: number): number => this.layout.nodes[node]?.x ?? 0;
    return [...new Set(nodes)].sort((one, other) => x(one) - x(other));
  }
}
