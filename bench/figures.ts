// What a row measures, and the Markdown table of it.
export type Unit = "ms" | "MB";

export interface Figure {
  readonly work: string;
  readonly unit: Unit;
  readonly ours: number;
  readonly peer?: { readonly name: string; readonly value: number };
  /** The greatest ratio to the peer that meets the target. Without a peer, the greatest value. */
  readonly atMost: number;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  if (low === undefined || high === undefined) throw new Error("nothing was measured");
  return (low + high) / 2;
}

/** Takes turns, so that a busy moment slows both alike. */
export async function inTurns<Result>(
  runs: number,
  first: () => Result | Promise<Result>,
  second: () => Result | Promise<Result>,
): Promise<[Result[], Result[]]> {
  const results: [Result[], Result[]] = [[], []];
  for (let run = 0; run < runs; run++) {
    results[0].push(await first());
    results[1].push(await second());
  }
  return results;
}

function rounded(value: number, digits: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: digits });
}

function amount(value: number, unit: Unit): string {
  return unit === "ms" && value >= 1000 ? `${rounded(value / 1000, 3)} s` : `${rounded(value, 3)} ${unit}`;
}

function ratio(value: number): string {
  return value <= 0.1 ? `1/${rounded(1 / value, 3)}` : rounded(value, 2);
}

function cellsOf({ work, unit, ours, peer, atMost }: Figure): string[] {
  const judged = peer ? ours / peer.value : ours;
  const comparison = peer
    ? [`${peer.name}: ${amount(peer.value, unit)}`, ratio(judged), ratio(atMost)]
    : ["", "", amount(atMost, unit)];
  return [work, amount(ours, unit), ...comparison, judged <= atMost ? "yes" : "**no**"];
}

export const tableHead: string = "| Work | Ours | Compared with | Ratio | At most | Met |\n|---|--:|---|--:|--:|---|";

export function tableLine(figure: Figure): string {
  return `| ${cellsOf(figure).join(" | ")} |`;
}
