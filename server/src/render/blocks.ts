// A struct's bytes as a tree of blocks for each column. The picture in the hover and the panel both draw these.
import { addTo } from "../base/collections";
import { sameData } from "../base/equality";
import type { MemberLayout, RecordLayout } from "../model/layout";
import type { Place } from "../base/source";
import type { Target } from "../model/targets";
import { innermostElement, type Type } from "../model/types";
import { compareLayouts, type Difference } from "../layout/comparison/records";
import { type Column, knownLayout } from "./columns";
import { counterparts } from "./matching";
import { recordLayoutOf, seriesOf } from "./parts";
import { gapName } from "./table";
import { counted } from "./words";

export interface Block {
  /** Equal for counterparts in all columns. */
  readonly key: string;
  /** A `fold` stands for members or array elements that are not drawn one by one. */
  readonly kind: "member" | "padding" | "fold" | "lane" | "spare";
  readonly label: string;
  readonly type: string;
  /** From the start of the buffer. */
  readonly offset: number;
  readonly size: number;
  /** Counterparts have the same number. */
  readonly colour: number;
  /** It is not where its counterpart is, or not as wide, or holds something that is not. */
  readonly differs: boolean;
  readonly isFirstDifference: boolean;
  /** How many bytes after the kernel's counterpart a host's member starts. */
  readonly drift: number;
  readonly place?: Place;
  /** Undefined if it has no parts to show. A fold is never open: what it stood for is drawn in its place. */
  readonly isOpen?: boolean;
  /** An open block's members or elements, or a vector's lanes. */
  readonly children: readonly Block[];
}

/** Whether a nested struct or an array shows its parts. */
export type Opener = (key: string, differsInside: boolean, depth: number) => boolean;

/** So many are drawn at first, and so many more each time that the fold after them is opened. */
const membersAtOnce = 400;
const elementsAtOnce = 8;
const mostBlocks = 2000;

/** A value in one column. Counterparts are built together, so that they share keys, colours and marks. */
interface Slot {
  readonly column: Column;
  readonly target: Target;
  readonly type: Type;
  readonly spelling: string;
  readonly label: string;
  readonly offset: number;
  readonly size: number;
  readonly place?: Place;
  readonly member?: MemberLayout;
  /** The host's first difference, if it lies among this slot and its siblings. */
  readonly difference?: Difference;
  /** Where its block goes. */
  readonly into: Block[];
}

const plain = { type: "", colour: 0, differs: false, isFirstDifference: false, drift: 0, children: [] } as const;

function innerDifference(device: Slot, host: Slot): Difference | undefined {
  const [a, b] = [device, host].map(({ type, target }) => recordLayoutOf(innermostElement(type), target));
  return a && b && compareLayouts(a, b).difference;
}

function differsInside(device: Slot, host: Slot): boolean {
  const difference = innerDifference(device, host);
  // A struct that is only shorter shows it in what follows, unless it is an array's element.
  return (
    difference !== undefined &&
    (difference.kind !== "size" || seriesOf(device.type, device.size, device.target) !== undefined)
  );
}

/** Three lanes may stand for four, and members of other names may divide the same bytes another way. */
function isMisplaced(device: Slot, host: Slot): boolean {
  const [narrow, wide] = [Math.min(device.size, host.size), Math.max(device.size, host.size)];
  return device.offset !== host.offset || (device.label === host.label && narrow !== wide && 4 * narrow !== 3 * wide);
}

function holdsFirstDifference({ difference, member }: Slot, device: Slot | undefined): boolean {
  if (!difference) return false;
  if (!member) return true;
  return difference.member ? difference.member === device?.member : difference.hostMember?.field === member.field;
}

/** The first difference among the parts of a slot that holds it. */
function within(host: Slot, device: Slot | undefined): Difference | undefined {
  if (!host.member) return host.difference;
  return device?.offset === host.offset ? innerDifference(device, host) : undefined;
}

function lanesOf({ type, size, offset, target }: Slot, key: string, colour: number): Block[] | undefined {
  const series = seriesOf(type, size, target);
  if (!series?.isVector) return undefined;
  const slots = size / series.stride;
  if (slots > 4) return [];
  return Array.from({ length: slots }, (_, lane) => ({
    ...plain,
    key: key + series.suffix(lane),
    kind: lane < series.count ? "lane" : "spare",
    label: series.suffix(lane).slice(1),
    offset: offset + lane * series.stride,
    size: series.stride,
    colour,
  }));
}

/** What is left of a slot after the parts that are drawn. */
interface Fold {
  readonly slot: Slot;
  readonly key: string;
  readonly from: number;
  readonly label: string;
  readonly holdsFirst: boolean;
}

/** Counterparts differ if they cover other bytes, or if what they hide does. */
function addFolds(folds: readonly Fold[]): void {
  const bytesOf = ({ slot, from }: Fold): Pick<Block, "offset" | "size"> => ({
    offset: slot.offset + from,
    size: slot.size - from,
  });
  const device = folds.find(({ slot }) => slot.column.side === "device");
  const wrong = folds.filter((fold) => {
    if (fold.slot.column.verdict !== "differs") return false;
    const isArray = seriesOf(fold.slot.type, fold.slot.size, fold.slot.target) !== undefined;
    return (
      fold.holdsFirst ||
      !device ||
      !sameData(bytesOf(fold), bytesOf(device)) ||
      (isArray && differsInside(device.slot, fold.slot))
    );
  });
  for (const fold of folds) {
    const among = fold === device ? wrong : wrong.filter((one) => one === fold);
    const marks = { differs: among.length > 0, isFirstDifference: among.some(({ holdsFirst }) => holdsFirst) };
    fold.slot.into.push({
      ...plain,
      ...bytesOf(fold),
      ...marks,
      key: fold.key,
      kind: "fold",
      label: fold.label,
      isOpen: false,
    });
  }
}

class BlockBuilder {
  private blocksLeft: number = mostBlocks;
  private readonly colours: Map<string, number> = new Map();

  constructor(private readonly opens: Opener) {}

  /** Adds the members or elements of each slot to its `into`. */
  addParts(slots: readonly Slot[], key: string, depth: number): void {
    const groups = new Map<string, Slot[]>();
    const add = (suffix: string, slot: Slot): void => addTo(groups, suffix, slot);
    const reference = slots.map(({ type, target }) => recordLayoutOf(type, target)).find((layout) => layout);
    const folds = slots.flatMap((slot) => {
      const layout = recordLayoutOf(slot.type, slot.target);
      return (
        (layout && reference ? this.splitRecord(slot, layout, reference, key, add) : this.splitArray(slot, key, add)) ??
        []
      );
    });
    for (const [suffix, group] of groups) this.addGroup(group, key + suffix, depth);
    addFolds(folds);
    for (const { into } of slots) into.sort((a, b) => a.offset - b.offset);
  }

  private splitRecord(
    slot: Slot,
    owner: RecordLayout,
    reference: RecordLayout,
    key: string,
    add: (suffix: string, slot: Slot) => void,
  ): Fold | undefined {
    const matches = counterparts(reference, owner);
    const shown = this.shownOf(key, membersAtOnce, membersAtOnce);
    for (const member of owner.members.slice(0, shown)) {
      const { name: label, type, spelling, place } = member.field;
      const part = { type, spelling, place, label, offset: slot.offset + member.offset, size: member.size };
      const match = matches.get(member);
      // A base and its heir may both have a member of one name.
      const qualifier = match && match.owner !== reference.record ? `:${match.owner.name}` : "";
      add(match ? `.${match.field.name}${qualifier}` : `.${label}?`, { ...slot, ...part, member });
    }
    const end = owner.members[shown]?.offset ?? owner.size;
    for (const gap of owner.gaps.filter(({ offset }) => offset < end)) {
      const bytes = { offset: slot.offset + gap.offset, size: gap.size };
      slot.into.push({ ...plain, ...bytes, key: `${key}@${gap.offset}`, kind: "padding", label: gapName(gap) });
    }
    const hidden = owner.members.slice(shown);
    const { member, hostMember } = slot.difference ?? {};
    const holdsFirst = hidden.some(
      (one) => one.field === hostMember?.field || (member !== undefined && matches.get(one) === member),
    );
    const label = counted(hidden.length, "more member");
    return hidden.length > 0 ? { slot, key: `${key}…${shown}`, from: end, label, holdsFirst } : undefined;
  }

  private splitArray(slot: Slot, key: string, add: (suffix: string, slot: Slot) => void): Fold | undefined {
    const series = seriesOf(slot.type, slot.size, slot.target);
    if (!series) return undefined;
    const shown = Math.min(
      series.count,
      series.count > elementsAtOnce ? this.shownOf(key, 2, elementsAtOnce) : Infinity,
    );
    for (let index = 0; index < shown; index++) {
      const part = { type: series.element, offset: slot.offset + index * series.stride, size: series.stride };
      add(`[${index}]`, {
        ...slot,
        ...part,
        label: `[${index}]`,
        spelling: "",
        member: undefined,
        difference: index === 0 ? slot.difference : undefined,
      });
    }
    const label = counted(series.count - shown, "more element");
    return shown < series.count
      ? { slot, key: `${key}…${shown}`, from: shown * series.stride, label, holdsFirst: false }
      : undefined;
  }

  private shownOf(key: string, atFirst: number, step: number): number {
    let shown = atFirst;
    while (this.opens(`${key}…${shown}`, false, Infinity)) shown += step;
    return shown;
  }

  /** Members take colours in turn; an array's elements have the array's; a buffer's structs are all coloured alike. */
  private colourOf(key: string): number {
    const path = key.replace(/\[\d+\]/g, "");
    const colour = this.colours.get(path) ?? this.colours.size;
    this.colours.set(path, colour);
    return colour;
  }

  private addGroup(group: readonly Slot[], key: string, depth: number): void {
    const device = group.find(({ column }) => column.side === "device");
    const hosts = group.filter(({ column }) => column.verdict === "differs");
    const wrongInside = hosts.filter((host) => device && differsInside(device, host));
    const wrong = hosts.filter((host) => wrongInside.includes(host) || (device && isMisplaced(device, host)));
    const first = hosts.filter((host) => holdsFirstDifference(host, device));
    const colour = this.colourOf(key);
    const isOpen = --this.blocksLeft > 0 && this.opens(key, wrongInside.length > 0, depth);
    const opened: Slot[] = [];
    for (const slot of group) {
      const { type, target, size, offset, label, place } = slot;
      const lanes = lanesOf(slot, key, colour);
      const hasParts =
        !lanes && size > 0 && (recordLayoutOf(type, target) ?? seriesOf(type, size, target)) !== undefined;
      const children = lanes ?? [];
      if (hasParts && isOpen)
        opened.push({ ...slot, into: children, difference: first.includes(slot) ? within(slot, device) : undefined });
      const isAmong = (slots: readonly Slot[]): boolean => (slot === device ? slots.length > 0 : slots.includes(slot));
      slot.into.push({
        key,
        label,
        offset,
        size,
        colour,
        place,
        children,
        kind: "member",
        type: slot.spelling,
        differs: isAmong(wrong) || isAmong(first),
        isFirstDifference: isAmong(first),
        drift: device && wrong.includes(slot) ? offset - device.offset : 0,
        isOpen: hasParts ? isOpen : undefined,
      });
    }
    if (opened.length > 0) this.addParts(opened, key, depth + 1);
  }
}

/** For each column, the blocks of the first `elements` structs in a buffer, by offset. None if its layout is unknown. */
export function blocksOf(columns: readonly Column[], elements: number, opens: Opener): Block[][] {
  const blocks = columns.map((): Block[] => []);
  const builder = new BlockBuilder(opens);
  for (let element = 0; element < elements; element++) {
    const slots = columns.flatMap((column, index): Slot[] => {
      const [layout, into] = [knownLayout(column), blocks[index]];
      if (!layout || !into) return [];
      const { record: type, target, size } = layout;
      const difference = element === 0 ? column.difference : undefined;
      return [{ column, difference, target, type, spelling: "", label: "", offset: element * size, size, into }];
    });
    builder.addParts(slots, `[${element}]`, 0);
  }
  return blocks;
}

/** Every offset at which a block starts or ends, in order. All columns are drawn against these, so they line up. */
export function boundariesOf(blocks: readonly Block[]): number[] {
  const all = [...blocks];
  for (const block of all) all.push(...block.children);
  return [...new Set([0, ...all.flatMap(({ offset, size }) => [offset, offset + size])])].sort((a, b) => a - b);
}
