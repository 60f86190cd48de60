// The members and parameters in which a named constant crosses the boundary. The host's side is asked first, since it
// seldom has one, and kernel code is read only then.
import { distinctBy, groupBy, remember, setOf } from "../../base/collections";
import type { Containment } from "../../base/containment";
import { sameItems, sameSet, saved } from "../../base/equality";
import type { Memo } from "../../base/memo";
import { type Place, placeKey, type SourceFile } from "../../base/source";
import type { DeviceUnits, RootId } from "../../builds/device-units";
import type { HostUnits } from "../../builds/host-units";
import { kindOf } from "../../index/file-kinds";
import type { Files } from "../../index/files";
import type { WorkspaceIndex } from "../../index/workspace-index";
import { c } from "../../languages/c";
import { type Definition, tokensOfFile, withFileTokens } from "../../languages/parsing/definitions";
import { macroArgumentAt } from "../../languages/parsing/macro-argument";
import { snippetAt } from "../../languages/parsing/snippet";
import { matchByName } from "../../layout/comparison/member-names";
import type { Binding, KernelDefinition } from "../../model/bindings";
import type { Pair } from "../../model/pair";
import { constantOf as numberOf } from "../../model/quantity";
import type { Carrier, SharedConstant } from "../../model/shared-constants";
import { type Field, innermostElement, type Type } from "../../model/types";
import { isFloating } from "../../model/vectors";
import { bufferElementOf, parameterAt } from "../calls/bound-parameters";
import type { Calls } from "../calls/calls";
import { declarationKey } from "../twins/identity";
import type { Twins } from "../twins/twins";
import { constantsIn, constantsMeeting, mayMeetConstant } from "./meetings";
import { constantOf, definitionIn, enumeratorsOf, firstUseIn, type Side } from "./sides";

export interface CarrierInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "paths" | "filesDefining" | "filesWithIdentifier" | "languageOf">;
  readonly devices: Pick<DeviceUnits, "unit" | "rootsReading">;
  readonly hosts: Pick<HostUnits, "rootsReading" | "unit">;
  readonly twins: Pick<Twins, "all">;
  readonly calls: Pick<Calls, "all" | "resolver">;
}

type Structs = Pick<Pair, "device" | "host">;

/** Those of some units. A file that the index has goes by its path, so an edit to it leaves the list as it is. */
type ReadFiles = readonly (string | SourceFile)[];

interface Subject {
  readonly name: string;
  readonly type: Type;
}

/** By name, the host's constants for one subject, each worked out on demand. */
type HostConstants = ReadonlyMap<string, () => SharedConstant["host"] | undefined>;

/** An enum's last name often counts the others, and is no value of it. */
const countName = /count|num|max|last|end|size|total/i;

function isEnum(type: Type | undefined): boolean {
  return type !== undefined && innermostElement(type).kind === "enum";
}

function holdsCodes({ type }: Pick<Subject, "type">): boolean {
  const element = innermostElement(type);
  return element.kind === "enum" || (element.kind === "scalar" && !isFloating(element));
}

function holdsPath(files: ReadFiles, path: string): boolean {
  return files.some((file) => (typeof file === "string" ? file : file.path) === path);
}

const pairKeys: WeakMap<Structs, string> = new WeakMap();

function keyOf(pair: Structs): string {
  return remember(pairKeys, pair, () => `${declarationKey(pair.device)}\0${declarationKey(pair.host)}`);
}

export class Carriers {
  readonly all: () => readonly Carrier[];
  /** The host's members of all shared pairs, by their places. */
  private readonly crossing: () => ReadonlySet<string>;
  private readonly filesOf: (root: RootId) => ReadFiles;
  private readonly readOnDeviceWith: (path: string) => ReadFiles;
  private readonly readOnHostWith: (path: string) => ReadFiles;

  constructor(private readonly inputs: CarrierInputs) {
    const { memo, containment, index, devices, hosts, twins, calls } = inputs;
    const asRead = (sources: readonly SourceFile[] = []): ReadFiles => {
      const indexed = setOf(index.paths());
      return [...new Set(sources)].map((source) =>
        !source.embedding && indexed.has(source.path) ? source.path : source,
      );
    };
    this.filesOf = memo.keyed((root: RootId) => asRead(devices.unit(root)?.files), sameItems);
    this.readOnDeviceWith = memo.keyed(
      (path) => [...new Set(devices.rootsReading(path).flatMap(this.filesOf))],
      sameItems,
    );
    this.readOnHostWith = memo.keyed(
      (path) => asRead(hosts.rootsReading(path).flatMap((root) => hosts.unit(root)?.files ?? [])),
      sameItems,
    );
    const shared = memo.cell(() => groupBy(twins.all().pairs, (pair) => (pair.sharing ? [keyOf(pair)] : [])));
    this.crossing = memo.cell<ReadonlySet<string>>(
      () =>
        new Set([...shared().values()].flat().flatMap(({ host }) => host.fields.map(({ place }) => placeKey(place)))),
      sameSet,
    );
    const structsOf = memo.keyed(
      (key): readonly Structs[] =>
        shared()
          .get(key)
          ?.map(({ device, host }) => ({ device, host })) ?? [],
      saved((a, b) => sameItems(a, b, (x, y) => x.device === y.device && x.host === y.host)),
    );
    const contained = ({ source }: Place, work: () => Carrier[]): Carrier[] =>
      containment.contained("the constants in", source.path, work, []);
    const inPairs = memo.keyed(
      (key) => structsOf(key).flatMap((pair) => contained(pair.device.place, () => this.inPair(pair))),
      saved(sameItems),
    );
    const inBindings = memo.cell(() => {
      const resolve = calls.resolver();
      return calls.all().flatMap(({ bindings }) =>
        bindings.flatMap((binding) => {
          const [kernel, rival] = resolve(binding.handle).kernels;
          const isSure = kernel && !rival && binding.alternatives === undefined;
          return isSure ? contained(kernel.place, () => this.inBinding(binding, kernel)) : [];
        }),
      );
    }, saved(sameItems));
    this.all = memo.cell(
      () =>
        distinctBy(
          withFileTokens(() => [...[...shared().keys()].flatMap(inPairs), ...inBindings()]),
          ({ description, place }) => `${description} ${placeKey(place)}`,
        ),
      sameItems,
    );
  }

  private inPair({ device, host }: Structs): Carrier[] {
    if (placeKey(device.place) === placeKey(host.place)) return [];
    const wrapped = (fields: readonly Field[]): { field: Field }[] =>
      fields.filter(holdsCodes).map((field) => ({ field }));
    const members = [...matchByName(wrapped(device.fields), wrapped(host.fields))];
    if (members.length === 0) return [];
    const users = [...new Set([host.place.source, ...this.hostFilesWith(host.name, host.place)])];
    return members.flatMap(([{ field }, { field: own }]) => {
      const { lexicon } = this.hostSide(own.place);
      const onDevice = (): ReadFiles => this.readOnDeviceWith(device.place.source.path);
      const storedIn = (sources: readonly SourceFile[]): SharedConstant[] => {
        const stored = sources.flatMap((source) => constantsMeeting(own.name, source, lexicon));
        return this.shared(field, onDevice, this.hostConstants(own.type, own.place, stored));
      };
      // Looking for namesakes reads every header, so it waits for a difference.
      const differs = storedIn(users).some((one) => one.device.value !== one.host.value);
      const isOwn = (source: SourceFile): boolean =>
        mayMeetConstant(source, own.name) && !this.hasNamesake(own.name, source);
      const constants = differs ? storedIn(users.filter(isOwn)) : [];
      return constants.length > 0
        ? { description: `\`${field.name}\` of \`${device.name}\``, place: own.place, constants }
        : [];
    });
  }

  /** A constant counts for an argument that is no enum if it is all of the argument, or the call was traced to send its value. */
  private inBinding({ site, index, argument }: Binding, kernel: KernelDefinition): Carrier[] {
    const parameter = parameterAt(kernel, index);
    const type = parameter && (bufferElementOf(parameter) ?? parameter.type);
    const sent =
      argument.kind === "data"
        ? argument.type
        : argument.kind === "buffer"
          ? argument.buffers[0]?.contents[0]?.type
          : undefined;
    const numbers = (argument.kind === "data" ? (argument.numbers ?? []) : []).flatMap((one) => numberOf(one) ?? []);
    if (!parameter || !type || !holdsCodes({ type }) || (!isEnum(sent) && argument.kind !== "data")) return [];
    if (!isEnum(type) && constantsMeeting(parameter.name, kernel.place.source, c.lexicon).length === 0) return [];
    const { lexicon } = this.hostSide(site.place);
    const value = site.value ? (macroArgumentAt(site.value, lexicon) ?? snippetAt(site.value, lexicon)) : [];
    const whole = constantsIn(value);
    const words = numbers.length > 0 ? value.filter(({ kind }) => kind === "word") : [];
    const named = [
      ...whole,
      ...constantsIn(words),
      ...words.flatMap(({ text }) => constantsMeeting(text, site.place.source, lexicon)),
    ];
    const all = this.shared(
      { name: parameter.name, type },
      () => this.filesOf(kernel.root as RootId),
      this.hostConstants(sent, site.place, named),
    );
    const constants = all.filter(({ host }) => numbers.length === 0 || isEnum(sent) || numbers.includes(host.value));
    return constants.length > 0
      ? [{ description: `\`${parameter.name}\` of \`${kernel.name}\``, place: site.place, constants }]
      : [];
  }

  private among(read: ReadFiles, name: string): SourceFile[] {
    const { index, files } = this.inputs;
    const having = setOf(index.filesWithIdentifier(name));
    return read
      .filter((file) => (typeof file === "string" ? having.has(file) : file.text.includes(name)))
      .flatMap((file) => (typeof file === "string" ? (files.source(file) ?? []) : file));
  }

  private sideOf(read: () => ReadFiles): Side {
    return {
      lexicon: c.lexicon,
      filesWith: (name) => this.among(read(), name),
      isMacro: (name) => this.inputs.index.filesDefining(name).some((path) => holdsPath(read(), path)),
    };
  }

  private hostConstants(
    type: Type | undefined,
    place: Place,
    named: readonly { text: string; place: Place }[],
  ): HostConstants {
    const own = this.hostSide(place);
    if (isEnum(type))
      return new Map([...enumeratorsOf(type, own.lexicon)].map(([name, one]) => [name, () => constantOf(one, own)]));
    return new Map(
      named.map(({ text, place: use }) => [text, () => constantOf(definitionIn(this.hostSide(use), text), own)]),
    );
  }

  private shared(subject: Subject, read: () => ReadFiles, onHost: HostConstants): SharedConstant[] {
    if (onHost.size === 0) return [];
    const side = this.sideOf(read);
    const enumerators = enumeratorsOf(subject.type, c.lexicon);
    // Some languages spell the enumerator `HALF_OPEN` as `HalfOpen`.
    const bare = (name: string): string => name.replaceAll("_", "").toLowerCase();
    return [...onHost].flatMap(([hostName, hostConstant]) => {
      const alike = enumerators.has(hostName)
        ? []
        : [...enumerators.keys()].filter((one) => bare(one) === bare(hostName));
      const name = (alike.length === 1 && alike[0]) || hostName;
      const files = side.filesWith(name);
      // One header that both sides read has one value.
      const host = files.length > 0 ? hostConstant() : undefined;
      if (!host || files.includes(host.place.source)) return [];
      const met = files
        .flatMap((source) => constantsMeeting(subject.name, source, c.lexicon))
        .find(({ text }) => text === name);
      const definition: Definition | undefined = enumerators.get(name) ?? (met && definitionIn(side, name));
      const device = constantOf(definition, side);
      if (!device || (!met && countName.test(name) && [...enumerators.keys()].at(-1) === name)) return [];
      return {
        name,
        device,
        host,
        use: met?.place ?? (device.value === host.value ? undefined : firstUseIn(side, name)),
      };
    });
  }

  private hostFilesWith(name: string, { source }: Place): SourceFile[] {
    const { index, files } = this.inputs;
    const isOwn = (path: string): boolean =>
      kindOf(path) !== "device" && index.languageOf(path) === index.languageOf(source.path);
    return index.filesWithIdentifier(name).flatMap((path) => (isOwn(path) && files.source(path)) || []);
  }

  private hostSide(place: Place): Side {
    const { index } = this.inputs;
    const { path } = place.source;
    const language = index.languageOf(path) ?? c;
    const { lexicon } = language;
    if (language !== c)
      return { lexicon, isMacro: () => false, filesWith: (name) => this.hostFilesWith(name, place), nearestTo: path };
    return this.sideOf(() => this.readOnHostWith(path));
  }

  /** Whether the file may mean a member or variable of that name which stays on the host, and has codes of its own. */
  private hasNamesake(name: string, source: SourceFile): boolean {
    const { lexicon, filesWith } = this.hostSide({ source, start: 0, end: 0 });
    return filesWith(name).some((file) =>
      tokensOfFile(file, lexicon).some(({ text, place }, at, tokens) => {
        const before = text === name ? tokens[at - 1] : undefined;
        const isDeclared = before?.kind === "word" && before.text !== "return" && tokens[at + 1]?.text === ";";
        return isDeclared && kindOf(file.path) !== "device" && !this.crossing().has(placeKey(place));
      }),
    );
  }
}
