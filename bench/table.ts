// The benchmark's figures, and the Markdown table that shows them.

export const NOT_MEASURED = "not measured";

export interface Row {
  measure: string;
  ours: string;
  peer?: string;
  ratio?: string;
  /** What the figure is to be, and whether it is. The table leaves it out. */
  target?: { wanted: string; met: boolean };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export const duration = (ms: number) => (ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(2)} s`);

export const size = (bytes: number) => `${(bytes / 1e6).toFixed(bytes < 3e6 ? 3 : 1)} MB`;

/** A row whose target is to take at most `1 / times` of the peer's time. */
export function race(measure: string, ours: number, peer: number | undefined, times: number): Row {
  const row = { measure, ours: duration(ours) };
  if (peer === undefined) return { ...row, peer: NOT_MEASURED };
  const target = { wanted: `${times}× as fast`, met: ours * times <= peer };
  return { ...row, peer: duration(peer), ratio: `${(peer / ours).toFixed(1)}× as fast`, target };
}

export const atMost = (ms: number, mostMs: number) => ({ wanted: `at most ${duration(mostMs)}`, met: ms <= mostMs });

export function table(rows: Row[]): string {
  const head = ["Measure", "Stepdown", "Peer", "Ratio"];
  const body = rows.map((row) => [row.measure, row.ours, row.peer, row.ratio]);
  return [head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
