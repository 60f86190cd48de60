// All that the "Show Layout" panel draws. The panel itself only places these boxes.
import type { RecordLayout } from "../model/layout";
import type { Place, Side } from "../base/source";
import { isUnknown } from "../base/unknown";
import type { StructView } from "../model/view";
import { type Block, blocksOf, boundariesOf } from "./blocks";
import { type Column, columnsOf, knownLayout, type Verdict } from "./columns";
import { type Note, notesOn, type VerdictInWords, verdictOf } from "./notes";
import { hostWrites, kernelReads, meetsNamesakes } from "./readings";
import { titleOf } from "./words";

/** What some bytes hold when one host's data meets the kernel. */
export interface Reading {
  readonly host: string;
  readonly isWrong: boolean;
  /** Names are in backticks. */
  readonly sentences: readonly string[];
}

/** `Link` is the adapter's spelling of a place. */
export interface PanelBlock<Link> extends Omit<Block, "place" | "children"> {
  readonly link?: Link;
  readonly readings: readonly Reading[];
  readonly children: readonly PanelBlock<Link>[];
}

export interface PanelColumn<Link> {
  readonly side: Side;
  readonly targets: readonly string[];
  readonly verdict?: Verdict;
  /** Absent if the layout is unknown. */
  readonly struct?: { readonly name: string; readonly size: number; readonly align: number; readonly link: Link };
  readonly blocks: readonly PanelBlock<Link>[];
}

export interface Panel<Link> {
  readonly title: string;
  readonly verdict: VerdictInWords;
  readonly notes: readonly Note[];
  /** How many structs of a buffer are drawn. */
  readonly elements: number;
  /** Every offset at which a block starts or ends, in order. */
  readonly boundaries: readonly number[];
  readonly columns: readonly PanelColumn<Link>[];
}

export interface PanelOptions {
  /** By a block's key in the first struct, which the second follows. By default, those that hold the difference. */
  readonly opened?: Readonly<Record<string, boolean>>;
  /** Otherwise a second struct is drawn if the sizes differ. */
  readonly showsSecond?: boolean;
}

const deepestOpenByDefault = 3;

/** `labels` are those of the block and of the blocks around it. */
function readingsOf(block: Block, labels: readonly string[], column: Column, columns: readonly Column[]): Reading[] {
  const device = columns.find(({ side }) => side === "device");
  const deviceLayout = device && knownLayout(device);
  if (!deviceLayout || (block.kind !== "member" && block.kind !== "lane")) return [];
  const hosts = column === device ? columns.filter((other) => other !== device) : [column];
  const tell = column === device ? kernelReads : hostWrites;
  const range = { offset: block.offset, size: block.size, names: [...labels, ...block.key.split(/[.[:?]/)] };
  return hosts.flatMap((host) => {
    const layout = knownLayout(host);
    if (!layout) return [];
    const [own, other] = column === device ? [deviceLayout, layout] : [layout, deviceLayout];
    const isInPlace = !(block.differs && host.verdict === "differs") && meetsNamesakes(own, other, range);
    if (isInPlace) return [{ host: host.label, isWrong: false, sentences: ["the same bytes on both sides"] }];
    const sentences = tell(deviceLayout, layout, range);
    return [{ host: host.label, isWrong: host.verdict === "differs", sentences }];
  });
}

export function panelOf<Link>(view: StructView, options: PanelOptions, linkTo: (place: Place) => Link): Panel<Link> {
  const columns = columnsOf(view);
  const sizes = new Set(columns.flatMap(({ layout }) => (isUnknown(layout) ? [] : [layout.size])));
  const elements = (options.showsSecond ?? sizes.size > 1) ? 2 : 1;
  const blocks = blocksOf(
    columns,
    elements,
    (key, differsInside, depth) =>
      options.opened?.[key.replace(/^\[1\]/, "[0]")] ?? (differsInside && depth < deepestOpenByDefault),
  );
  const structOf = ({ record, size, align }: RecordLayout): PanelColumn<Link>["struct"] => ({
    name: titleOf(record),
    size,
    align,
    link: linkTo(record.place),
  });
  const toPanel = (block: Block, column: Column, around: readonly string[] = []): PanelBlock<Link> => {
    const labels = [...around, block.label];
    const { place, children, ...rest } = block;
    return {
      ...rest,
      link: place && linkTo(place),
      readings: readingsOf(block, labels, column, columns),
      children: children.map((child) => toPanel(child, column, labels)),
    };
  };
  return {
    title: titleOf(view.record),
    verdict: verdictOf(view),
    notes: notesOn(view),
    elements,
    boundaries: boundariesOf(blocks.flat()),
    columns: columns.map((column, index) => ({
      side: column.side,
      targets: column.targets,
      verdict: column.verdict,
      struct: isUnknown(column.layout) ? undefined : structOf(column.layout),
      blocks: (blocks[index] ?? []).map((block) => toPanel(block, column)),
    })),
  };
}
