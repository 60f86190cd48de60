// Finds the struct or member under the pointer, in its declaration or in a use.
import { offsetFromHost } from "../base/embedding";
import { pointedAt, recordUnder, type PointedMember } from "../languages/c/body";
import { cLexicon } from "../languages/c/lexicon";
import { Scanner } from "../languages/parsing/scanner";
import type { Unit } from "../languages/c/unit";
import { layoutOf } from "../layout/measure";
import { contains, inRealFile, textAt, type Place, type SourceFile } from "../base/source";
import type { HostTarget } from "../model/targets";
import { innermostElement, namesOf, sideOf, type Field, type RecordType } from "../model/types";
import type { PointedStruct, StructView } from "../model/view";
import { pathOfRoot } from "../builds/root-id";
import { speaksOpenClC } from "../index/dialects";
import { kindOf } from "../index/file-kinds";
import { declarationKey } from "../facts/twins/identity";
import type { DeviceReader } from "../builds/device-reader";
import type { EmbeddedPrograms } from "../builds/embedded-programs";
import type { HostReader } from "../builds/host-reader";
import { hostLayouts, type ViewInputs, type Views } from "./views";

export interface PointingInputs extends Omit<ViewInputs, "memo"> {
  readonly embedded: Pick<EmbeddedPrograms, "writtenIn">;
  readonly hostReader: Pick<HostReader, "openProvisionally">;
  readonly deviceReader: Pick<DeviceReader, "openProvisionally">;
}

type Pointed = PointedMember & Pick<PointedStruct, "inner">;

interface Pointer {
  readonly source: SourceFile;
  readonly offset: number;
}

/** The identifier around the offset. */
export function wordAt({ source, offset }: Pointer): Place | undefined {
  const before = /[\w$\u0080-\uffff]*$/.exec(source.text.slice(Math.max(0, offset - 200), offset))?.[0] ?? "";
  const after = /^[\w$\u0080-\uffff]*/.exec(source.text.slice(offset, offset + 200))?.[0] ?? "";
  return before + after === "" ? undefined : { source, start: offset - before.length, end: offset + after.length };
}

function inDeclarations(records: readonly RecordType[], word: Place, unit?: Unit): PointedMember | undefined {
  const text = textAt(word);
  const holds = (place: Place): boolean => {
    const real = inRealFile(place);
    return real.source.path === word.source.path && contains(real, word.start) && contains(real, word.end);
  };
  const around = records.filter((record) => holds(record.declarationPlace) || holds(record.place));
  for (const record of around.toReversed()) {
    const field = record.fields.find((one) => one.name === text && holds(one.place));
    if (field) return { record, field, place: word };
    const typed = record.fields.find((one) => holds(one.typePlace));
    const inner = typed && recordUnder(unit, typed.type);
    if (inner && inner.name !== "") return { record: inner, place: word };
    if (typed && !inner) return { record, field: typed, place: word };
    const isName = namesOf(record).some((name) => name.replace(/<.*/, "") === text);
    if (isName || holds(record.keywordPlace) || holds(record.place)) return { record, place: word };
  }
  return undefined;
}

/** Outside comments, strings and directives. */
function isInCode({ source: { text }, start }: Place): boolean {
  const scanner = new Scanner(text, cLexicon);
  let isDirective = false;
  while (scanner.nextCode() !== "end" && scanner.start <= start) {
    if (scanner.startsLine) isDirective = text[scanner.start] === "#";
    if (scanner.start === start) return !isDirective;
  }
  return false;
}

/** A struct without a name is shown as the member that it is of the struct around it. */
function inNamedStruct(pointed: Pointed, records: readonly RecordType[]): Pointed {
  for (const record of pointed.record.name === "" ? records : []) {
    const field = record.fields.find(({ type }) => innermostElement(type) === pointed.record);
    if (!field) continue;
    const member = field.name === "" ? {} : { field, inner: pointed.inner ?? pointed.field };
    return inNamedStruct({ ...pointed, record, ...member }, records);
  }
  return pointed;
}

function inUnit(unit: Unit, pointer: Pointer, word: Place): Pointed | undefined {
  const records = unit.parts.flatMap((part) => part.records);
  const found = inDeclarations(records, word, unit) ?? inUses(unit, pointer, word);
  return found && inNamedStruct(found, records);
}

function inUses(unit: Unit, pointer: Pointer, word: Place): PointedMember | undefined {
  const { embedding } = unit.root;
  const offset = embedding ? offsetFromHost(embedding, pointer.offset) : pointer.offset;
  const used = offset === undefined ? undefined : pointedAt(unit, embedding ? unit.root : pointer.source, offset);
  if (used) return used;
  // A typedef, a base class or a template argument, outside every function.
  const isInBody = unit.parts.some(({ functions }) =>
    functions.some(({ body }) => body?.place.source === pointer.source && contains(body.place, pointer.offset)),
  );
  if (isInBody || !isInCode(word)) return undefined;
  const alias = unit.parts
    .flatMap((part) => part.aliases)
    .find(({ name, place }) => name === textAt(word) && place?.source === pointer.source);
  const type = alias ?? unit.typeNamed(textAt(word)) ?? unit.typeNamed(`struct ${textAt(word)}`);
  const record = recordUnder(unit, type);
  return record && { record, place: word };
}

/** The view's own object for a member that was found in another reading of the struct. */
function fieldIn({ layouts, record }: StructView, field: Field | undefined): Field | undefined {
  const side = sideOf(record.language);
  const members = layouts.flatMap((one) =>
    one.side === side && one.layout.kind === "known" ? one.layout.members : [],
  );
  return field && (members.find((member) => member.field.name === field.name)?.field ?? field);
}

function* unitsAt(inputs: PointingInputs, path: string): Generator<Unit | undefined> {
  const { devices, hosts, twins } = inputs;
  const onDevice = devices.rootsReading(path);
  const own = onDevice.filter((id) => pathOfRoot(id) === path);
  for (const id of own.length > 0 ? own : onDevice.slice(0, 1)) yield devices.open(id)?.unit;
  if (kindOf(path) === "other") return;
  const [root] = twins.mayHavePairs() ? hosts.rootsReading(path) : [];
  if (root !== undefined || (onDevice.length === 0 && kindOf(path) !== "device")) yield hosts.open(root ?? path);
}

/** With the unit that it was read in. */
export interface PointedRecord extends Pointed {
  readonly root: string;
}

export function recordAt(inputs: PointingInputs, path: string, offset: number): PointedRecord | undefined {
  const source = inputs.files.source(path);
  const word = source && wordAt({ source, offset });
  if (!source || !word) return undefined;
  const declared = inputs.hostStructs.declaredIn(path);
  const direct =
    inDeclarations(declared, word) ??
    declared.filter(({ name }) => name === textAt(word)).map((record) => ({ record, place: word }))[0];
  if (direct) return { ...inNamedStruct(direct, declared), root: path };
  for (const unit of unitsAt(inputs, path)) {
    const found = unit && inUnit(unit, { source, offset }, word);
    if (found) return { ...found, root: unit.root.path };
  }
  const generated = inputs.twins
    .all()
    .pairs.map(({ device }) => device)
    .filter((device) => device.place.source === source);
  const adapted = inDeclarations(generated, word);
  return adapted && { ...adapted, root: path };
}

export function withView(
  { record, root, field, inner, place }: PointedRecord,
  views: Pick<Views, "viewOf">,
): PointedStruct {
  const view = views.viewOf(record, root);
  return { view, field: fieldIn(view, field), inner, place };
}

/** Reads the file alone, for an answer while the workspace is still being scanned. */
export function provisionalStructAt(inputs: PointingInputs, path: string, offset: number): PointedStruct | undefined {
  const source = inputs.files.source(path);
  const word = source && wordAt({ source, offset });
  if (!source || !word || kindOf(path) === "other") return undefined;
  const { device, hosts } = inputs.configuration.targets(path);
  const isDevice = kindOf(path) === "device" || (inputs.embedded.writtenIn(path).length === 0 && speaksOpenClC(source));
  const onHost = (target: HostTarget): Unit | undefined => inputs.hostReader.openProvisionally(path, target);
  const unit = isDevice ? inputs.deviceReader.openProvisionally(source) : onHost(inputs.configuration.firstHost);
  const found = unit && inUnit(unit, { source, offset }, word);
  if (!found) return undefined;
  const { record, field, place } = found;
  const readings = (isDevice ? [] : hosts).flatMap((target) => {
    const same = onHost(target)
      ?.parts.flatMap((part) => part.records)
      .find((other) => declarationKey(other) === declarationKey(record));
    return same ? { target, record: same } : [];
  });
  const layouts = isDevice
    ? [{ side: "device", target: device, layout: layoutOf(record, device) } as const]
    : hostLayouts(readings);
  const view = { record, layouts, isProvisional: true };
  return { view, field: fieldIn(view, field), place };
}
