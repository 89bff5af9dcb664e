// Which part of the drawing is in view. Dragging, the wheel and pinching are d3-zoom's.

import { type Selection, select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { type Box, around } from "./data";

/** Below this scale, labels are hard to read. */
const READABLE = 0.8;
/** Below this one they are specks, and only slow the drawing down. */
const LEGIBLE = 0.25;
const MARGIN = 24;

export class Camera {
  private readonly zoom = zoom<SVGSVGElement, unknown>().scaleExtent([0.001, 4]).clickDistance(4);
  private readonly surface: Selection<SVGSVGElement, unknown, null, undefined>;

  constructor(
    private readonly frame: SVGSVGElement,
    scene: SVGGElement,
  ) {
    this.zoom.on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      scene.setAttribute("transform", transform.toString());
      scene.classList.toggle("far", transform.k < LEGIBLE);
    });
    this.surface = select(frame).call(this.zoom).on("dblclick.zoom", null);
  }

  zoomBy(factor: number): void {
    this.zoom.scaleBy(this.surface, factor);
  }

  /** By pixels of the screen. */
  panBy(x: number, y: number): void {
    const { k } = zoomTransform(this.frame);
    this.zoom.translateBy(this.surface, -x / k, -y / k);
  }

  fit(box: Box): void {
    this.centre(box.x, box.y, this.scaleFor(box));
  }

  /** All of the drawing if that can be read, and otherwise its top, around `x`. */
  open(whole: Box, x: number): void {
    if (this.scaleFor(whole) >= READABLE) {
      this.fit(whole);
      return;
    }
    const scale = Math.max(READABLE, this.scaleFor({ ...whole, height: 1 }));
    const fitsAcross = whole.width * scale <= this.frame.clientWidth + 1;
    const belowTop = Math.min(whole.height, this.frame.clientHeight / scale) / 2;
    this.centre(fitsAcross ? whole.x : x, whole.y - whole.height / 2 + belowTop, scale);
  }

  /** Moves only if the first box is out of view or too small to read. The others come along if there is room. */
  reveal(first: Box, others: Box[] = []): void {
    const { k } = zoomTransform(this.frame);
    const all = around([first, ...others]);
    const target = this.scaleFor(all) >= READABLE ? all : first;
    if (k >= LEGIBLE && this.shows(target)) return;
    this.centre(target.x, target.y, Math.min(Math.max(k, READABLE), this.scaleFor(target)));
  }

  private shows({ x, y, width, height }: Box): boolean {
    const transform = zoomTransform(this.frame);
    const [left, top] = transform.apply([x - width / 2, y - height / 2]);
    const [right, bottom] = transform.apply([x + width / 2, y + height / 2]);
    return left >= 0 && top >= 0 && right <= this.frame.clientWidth && bottom <= this.frame.clientHeight;
  }

  private scaleFor({ width, height }: Box): number {
    const room = (pixels: number): number => Math.max(pixels - MARGIN, MARGIN);
    return Math.min(1, room(this.frame.clientWidth) / width, room(this.frame.clientHeight) / height);
  }

  private centre(x: number, y: number, scale: number): void {
    const middle = zoomIdentity.translate(this.frame.clientWidth / 2, this.frame.clientHeight / 2);
    this.zoom.transform(this.surface, middle.scale(scale).translate(-x, -y));
  }
}
