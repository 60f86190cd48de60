// The members and parameters in which a named constant crosses the boundary. The host's side is asked first, since it
// seldom has one, and kernel code is read only then.
import { distinctBy, remember } from "../../base/collections";
import { type Place, placeKey, type SourceFile } from "../../base/source";
import type { DeviceUnits, RootId } from "../../builds/device-units";
import type { HostUnits } from "../../builds/host-units";
import { kindOf } from "../../index/file-kinds";
import type { Files } from "../../index/files";
import type { WorkspaceIndex } from "../../index/workspace-index";
import { c } from "../../languages/c";
import { type Definition, tokensOfFile } from "../../languages/parsing/definitions";
import { macroArgumentAt } from "../../languages/parsing/macro-argument";
import type { Lexicon } from "../../languages/parsing/lexicon";
import { type Snippet, snippetAt } from "../../languages/parsing/snippet";
import { matchByName } from "../../layout/comparison/member-names";
import type { Binding, KernelDefinition } from "../../model/bindings";
import type { Pair } from "../../model/pair";
import { constantOf as numberOf } from "../../model/quantity";
import type { Carrier, SharedConstant } from "../../model/shared-constants";
import { type Field, innermostElement, type Type } from "../../model/types";
import { isFloating } from "../../model/vectors";
import { bufferElementOf, parameterAt } from "../calls/bound-parameters";
import { constantsIn, constantsMeeting, mayMeetConstant } from "./meetings";
import { constantOf, definitionIn, enumeratorsOf, firstUseIn, type Side } from "./sides";

export interface CarrierInputs {
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "filesDefining" | "identifiersOf" | "filesWithIdentifier" | "languageOf">;
  readonly devices: Pick<DeviceUnits, "unit" | "rootsReading">;
  readonly hosts: Pick<HostUnits, "rootsReading" | "unit">;
}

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

class Carriers {
  private readonly met: Map<SourceFile, Map<string, Snippet>> = new Map();
  private readonly deviceFiles: Map<string, readonly SourceFile[]> = new Map();

  constructor(private readonly inputs: CarrierInputs) {}

  /** `all` are the host's members of all pairs, by their places. */
  inPair({ device, host }: Pair, all: ReadonlySet<string>): Carrier[] {
    if (placeKey(device.place) === placeKey(host.place)) return [];
    const wrapped = (fields: readonly Field[]): { field: Field }[] =>
      fields.filter(holdsCodes).map((field) => ({ field }));
    const members = [...matchByName(wrapped(device.fields), wrapped(host.fields))];
    if (members.length === 0) return [];
    const names = members.map(([, { field }]) => field.name);
    const users = [...new Set([host.place.source, ...this.hostFilesWith(host.name, host.place)])].filter((source) =>
      mayMeetConstant(source, names),
    );
    return members.flatMap(([{ field }, { field: own }]) => {
      const roots = (): readonly RootId[] => this.inputs.devices.rootsReading(device.place.source.path);
      const storedIn = (sources: readonly SourceFile[]): SharedConstant[] => {
        const stored = sources.flatMap((source) => this.meetings(own.name, source, this.hostSide(own.place).lexicon));
        return this.shared(field, roots, this.hostConstants(own.type, own.place, stored));
      };
      // Looking for namesakes reads every header, so it waits for a difference.
      const differs = storedIn(users).some((one) => one.device.value !== one.host.value);
      const isOwn = (source: SourceFile): boolean =>
        mayMeetConstant(source, [own.name]) && !this.hasNamesake(own.name, source, all);
      const constants = differs ? storedIn(users.filter(isOwn)) : [];
      return constants.length > 0
        ? { description: `\`${field.name}\` of \`${device.name}\``, place: own.place, constants }
        : [];
    });
  }

  /** A constant counts for an argument that is no enum if it is all of the argument, or the call was traced to send its value. */
  inBinding({ site, index, argument }: Binding, kernel: KernelDefinition): Carrier[] {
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
    const roots = [kernel.root as RootId];
    if (!isEnum(type) && this.meetings(parameter.name, kernel.place.source, c.lexicon).length === 0) return [];
    const { lexicon } = this.hostSide(site.place);
    const value = site.value ? (macroArgumentAt(site.value, lexicon) ?? snippetAt(site.value, lexicon)) : [];
    const whole = constantsIn(value);
    const words = numbers.length > 0 ? value.filter(({ kind }) => kind === "word") : [];
    const named = [
      ...whole,
      ...constantsIn(words),
      ...words.flatMap(({ text }) => this.meetings(text, site.place.source, lexicon)),
    ];
    const all = this.shared({ name: parameter.name, type }, () => roots, this.hostConstants(sent, site.place, named));
    const constants = all.filter(({ host }) => numbers.length === 0 || isEnum(sent) || numbers.includes(host.value));
    return constants.length > 0
      ? [{ description: `\`${parameter.name}\` of \`${kernel.name}\``, place: site.place, constants }]
      : [];
  }

  private meetings(name: string, source: SourceFile, lexicon: Lexicon): Snippet {
    const known = remember(this.met, source, () => new Map<string, Snippet>());
    return remember(known, name, () => constantsMeeting(name, source, lexicon));
  }

  /** A program in a string has no entry in the index. */
  private among(files: readonly SourceFile[], name: string): SourceFile[] {
    return files.filter(({ embedding, text, path }) =>
      embedding ? text.includes(name) : this.inputs.index.identifiersOf(path).has(name),
    );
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

  private shared(subject: Subject, roots: () => readonly RootId[], onHost: HostConstants): SharedConstant[] {
    if (onHost.size === 0) return [];
    const files = [
      ...new Set(
        roots().flatMap((root) => remember(this.deviceFiles, root, () => this.inputs.devices.unit(root)?.files ?? [])),
      ),
    ];
    const side: Side = {
      lexicon: c.lexicon,
      filesWith: (name) => this.among(files, name),
      isMacro: this.macrosIn(() => files),
    };
    const enumerators = enumeratorsOf(subject.type, c.lexicon);
    // Some languages spell the enumerator `HALF_OPEN` as `HalfOpen`.
    const bare = (name: string): string => name.replaceAll("_", "").toLowerCase();
    return [...onHost].flatMap(([hostName, hostConstant]) => {
      const alike = enumerators.has(hostName)
        ? []
        : [...enumerators.keys()].filter((one) => bare(one) === bare(hostName));
      const name = (alike.length === 1 && alike[0]) || hostName;
      // One header that both sides read has one value.
      const host = side.filesWith(name).length > 0 ? hostConstant() : undefined;
      if (!host || files.includes(host.place.source)) return [];
      const met = side
        .filesWith(name)
        .flatMap((source) => this.meetings(subject.name, source, c.lexicon))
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

  private macrosIn(files: () => readonly SourceFile[]): Side["isMacro"] {
    return (name) => this.inputs.index.filesDefining(name).some((path) => files().some((file) => file.path === path));
  }

  private hostFilesWith(name: string, { source }: Place): SourceFile[] {
    const { index, files } = this.inputs;
    const isOwn = (path: string): boolean =>
      kindOf(path) !== "device" && index.languageOf(path) === index.languageOf(source.path);
    return index.filesWithIdentifier(name).flatMap((path) => (isOwn(path) && files.source(path)) || []);
  }

  private hostSide(place: Place): Side {
    const { index, hosts } = this.inputs;
    const { path } = place.source;
    const language = index.languageOf(path) ?? c;
    const { lexicon } = language;
    if (language !== c)
      return { lexicon, isMacro: () => false, filesWith: (name) => this.hostFilesWith(name, place), nearestTo: path };
    const read = (): SourceFile[] => hosts.rootsReading(path).flatMap((root) => hosts.unit(root)?.files ?? []);
    return {
      lexicon,
      isMacro: this.macrosIn(read),
      filesWith: (name) => this.among([...new Set(read())], name),
    };
  }

  /** Whether the file may mean a member or variable of that name which stays on the host, and has codes of its own. */
  private hasNamesake(name: string, source: SourceFile, crossing: ReadonlySet<string>): boolean {
    const { lexicon, filesWith } = this.hostSide({ source, start: 0, end: 0 });
    return filesWith(name).some((file) =>
      tokensOfFile(file, lexicon).some(({ text, place }, at, tokens) => {
        const before = text === name ? tokens[at - 1] : undefined;
        const isDeclared = before?.kind === "word" && before.text !== "return" && tokens[at + 1]?.text === ";";
        return isDeclared && kindOf(file.path) !== "device" && !crossing.has(placeKey(place));
      }),
    );
  }
}

export function carriersIn(
  pairs: readonly Pair[],
  bindings: readonly (readonly [Binding, KernelDefinition])[],
  inputs: CarrierInputs,
): Carrier[] {
  const carriers = new Carriers(inputs);
  const shared = pairs.filter(({ sharing }) => sharing);
  const members = new Set(shared.flatMap(({ host }) => host.fields.map(({ place }) => placeKey(place))));
  const all = [
    ...shared.flatMap((pair) => carriers.inPair(pair, members)),
    ...bindings.flatMap((one) => carriers.inBinding(...one)),
  ];
  return distinctBy(all, ({ description, place }) => `${description} ${placeKey(place)}`);
}
