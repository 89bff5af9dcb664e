// The benchmark's figures, and the Markdown table that shows them.

export const NOT_MEASURED = "not measured";

export interface Row {
  measure: string;
  ours: string;
  peer?: string;
  ratio?: string;
  target: string;
  /** Undefined when the target needs a peer that is missing, or when there is no target. */
  met: boolean | undefined;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export const duration = (ms: number) => (ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(2)} s`);

export const size = (bytes: number) => `${(bytes / 1e6).toFixed(bytes < 2e6 ? 3 : 1)} MB`;

/** A row whose target is to take at most `1 / times` of the peer's time. */
export function race(measure: string, ours: number, peer: number | undefined, times: number): Row {
  const row = { measure, ours: duration(ours), target: times === 1 ? "faster" : `${times}× as fast` };
  if (peer === undefined) return { ...row, peer: NOT_MEASURED, met: undefined };
  return { ...row, peer: duration(peer), ratio: `${(peer / ours).toFixed(1)}× as fast`, met: ours * times <= peer };
}

export function table(rows: Row[]): string {
  const verdict = ({ met, target }: Row) => (met === undefined ? target && NOT_MEASURED : met ? "yes" : "**no**");
  const head = ["Measure", "Stepdown", "Peer", "Ratio", "Target", "Met"];
  const body = rows.map((row) => [row.measure, row.ours, row.peer, row.ratio, row.target, verdict(row)]);
  return [head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
