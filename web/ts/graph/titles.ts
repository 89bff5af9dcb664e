// Where the title of a region's frame goes. Edges enter a frame from above, through the strip that the title is in.

import { type Box, type Point, ROW_HEIGHT, type Route } from "./data";

/** Of the titles' type in graph.css, at its widest. */
const CHARACTER_WIDTH = 6.8;
const INSET = 8;
/** Beside an edge, with room for its arrowhead. */
const CLEARANCE = 9;

/** The left end of the title: in the first gap between edges that holds it, or else left of them all. */
export function placeTitle(title: string, frame: Box, routes: Route[]): Point {
  const [left, top, width] = [frame.x - frame.width / 2, frame.y - frame.height / 2, title.length * CHARACTER_WIDTH];
  const right = left + frame.width;
  const crossings = routes.flatMap(({ points }) => crossingsOf(points, top, top + ROW_HEIGHT));
  const near = crossings.filter(([from, to]) => to >= left && from <= right).sort(([one], [other]) => one - other);
  const isFree = (x: number): boolean => near.every(([from, to]) => to <= x || from >= x + width);
  const gap = [left + INSET, ...near.map(([, to]) => to)].find((x) => x + width <= right && isFree(x));
  return { x: gap ?? Math.min(left + INSET, (near[0]?.[0] ?? Infinity) - width), y: top + ROW_HEIGHT / 2 };
}

/** For each piece of a line that is between two heights, how far left and right it reaches there. */
function crossingsOf(points: Point[], top: number, bottom: number): [number, number][] {
  return points.flatMap((end, index): [number, number][] => {
    const start = points[index - 1];
    if (!start || Math.max(start.y, end.y) < top || Math.min(start.y, end.y) > bottom) return [];
    const clipped = ({ x, y }: Point): number => {
      const within = Math.min(Math.max(y, top), bottom);
      return within === y ? x : x + ((within - y) * (end.x - start.x)) / (end.y - start.y);
    };
    const ends = [clipped(start), clipped(end)];
    return [[Math.min(...ends) - CLEARANCE, Math.max(...ends) + CLEARANCE]];
  });
}
