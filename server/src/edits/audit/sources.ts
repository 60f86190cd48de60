// The code of one side that can see a struct, read on demand: only a file that has a wanted word is opened again, and
// only the declarations around that word are parsed.
import { countLeading, distinctBy, remember } from "../../base/collections";
import { type Place, placeKey, type Side, type SourceFile } from "../../base/source";
import type { Declarations, FunctionDeclaration, Unit, VariableDeclaration } from "../../languages/c/unit";
import type { AliasType, Field, RecordType } from "../../model/types";
import type { FixContext } from "../fix";
import {
  friendsOf,
  placeOfFunction,
  placeOfVariable,
  type Routine,
  routineOfField,
  routineOfFunction,
  routineOfGlobal,
} from "./routine";
import { statementAround, writtenIn } from "../editing/written";

/** What one file declares, as one unit read it. */
interface FileCode {
  readonly unit: Unit;
  /** Prototypes too. */
  readonly functions: readonly FunctionDeclaration[];
  readonly functionPlaces: readonly Place[];
  readonly variables: readonly VariableDeclaration[];
  readonly records: readonly RecordType[];
  readonly fields: readonly { readonly owner: RecordType; readonly field: Field }[];
}

const codeByUnit: WeakMap<Unit, Map<SourceFile, FileCode>> = new WeakMap();

function codeIn(unit: Unit, file: SourceFile): FileCode {
  const own = <Item extends { place: Place }>(of: (part: Declarations) => readonly Item[]): Item[] =>
    unit.parts.flatMap(of).filter(({ place }) => place.source === file);
  const byFile = remember(codeByUnit, unit, () => new Map<SourceFile, FileCode>());
  return remember(byFile, file, () => {
    const records = own((part) => part.records);
    const functions = [
      ...own((part) => [...part.prototypes, ...part.functions]),
      ...records.flatMap((record) => friendsOf(unit, record)),
    ];
    const fields = records.flatMap((owner) => owner.fields.map((field) => ({ owner, field })));
    const variables = own((part) => part.variables);
    return { unit, functions, functionPlaces: functions.map(placeOfFunction), variables, records, fields };
  });
}

function pathOf({ scope, qualifier }: FunctionDeclaration): string {
  return scope.path + (qualifier === undefined ? "" : `${qualifier}::`);
}

export class Sources {
  /** The files of the units that read the struct's file, each with the root of the first such unit. */
  readonly files: Map<SourceFile, SourceFile> = new Map();
  readonly records: Set<RecordType> = new Set();
  readonly aliases: Set<AliasType> = new Set();
  readonly variables: Set<VariableDeclaration> = new Set();
  readonly macroCalls: Set<Declarations["macroCalls"][number]> = new Set();
  private readonly parts: Set<Declarations> = new Set();
  /** Read without the struct's definition. */
  private readonly blind: Set<SourceFile> = new Set();
  private readonly units: Map<SourceFile, Unit | undefined> = new Map();
  private readonly code: Map<SourceFile, FileCode | undefined> = new Map();
  private readonly routines: Map<object, Routine> = new Map();
  private readonly definitions: Map<string, readonly FunctionDeclaration[]> = new Map();

  constructor(
    readonly context: FixContext,
    readonly side: Side,
    home: SourceFile,
  ) {
    for (const unit of context.unitsReading(home, side)) if (unit.files.includes(home)) this.add(unit);
  }

  /** Takes in a unit that names the struct without seeing a definition, as after `struct Body;`. */
  adopt(unit: Unit): void {
    for (const file of unit.files) if (!this.files.has(file)) this.blind.add(file);
    this.add(unit);
  }

  filesWith(word: string): SourceFile[] {
    return [...this.files.keys()].filter((file) => file.text.includes(word));
  }

  /** The functions and initialisers of a file that have the word. */
  routinesWith(file: SourceFile, word: string): Routine[] {
    const written = writtenIn(file);
    const starts = written.indicesOf(word).map((index) => written.tokens[index]?.start ?? 0);
    if (starts.length === 0) return [];
    const [first = 0, last = 0] = [starts[0], starts.at(-1)];
    const hasWord = ({ start, end }: Place): boolean =>
      start <= last && first < end && (starts[countLeading(starts, (at) => at < start)] ?? end) < end;
    return this.routinesWhere(file, hasWord);
  }

  /** The methods and default member initialisers that are written in a record's body. */
  routinesIn({ bodyPlace: { source, start, end } }: RecordType): Routine[] {
    return this.routinesWhere(source, (place) => start <= place.start && place.start < end);
  }

  /** The bodies that a call of the declaration may run, wherever they are. With `isVirtual`, those of any class. */
  definitionsOf(declaration: FunctionDeclaration, isVirtual: boolean): Routine[] {
    const { name, place, body } = declaration;
    const isCandidate = (other: FunctionDeclaration): boolean => {
      if (body && !isVirtual) return placeKey(other.place) === placeKey(place);
      const [path, wanted] = [pathOf(other), pathOf(declaration)];
      return isVirtual ? path !== "" : path === wanted || (path !== "" && wanted.endsWith(path));
    };
    const found = body && !isVirtual ? (this.codeOf(place.source)?.functions ?? []) : this.definitionsNamed(name);
    return found
      .filter((each) => each.name === name && each.body && isCandidate(each))
      .flatMap((each) => this.routineOf(each) ?? []);
  }

  functionsIn(file: SourceFile): readonly FunctionDeclaration[] {
    return this.codeOf(file)?.functions ?? [];
  }

  routineOf(declaration: FunctionDeclaration): Routine | undefined {
    const { source } = declaration.place;
    const unit = this.codeOf(source)?.unit;
    return (
      unit && remember(this.routines, declaration, () => routineOfFunction(unit, declaration, this.blind.has(source)))
    );
  }

  /** The routine of a declaration from any unit, for its signature. */
  signatureOf(unit: Unit, declaration: FunctionDeclaration): Routine {
    return remember(this.routines, declaration, () => routineOfFunction(unit, declaration, false));
  }

  /** The length of the smallest declaration around the token that this side reads. */
  declarationLength({ source, start }: Place): number {
    const code = this.codeOf(source);
    const places = [
      ...(code?.functionPlaces ?? []),
      ...(code?.variables ?? []).map(placeOfVariable),
      ...(code?.records ?? [])
        .flatMap((record) => [record, ...record.fields])
        .map(({ declarationPlace }) => declarationPlace),
      ...[...this.aliases].flatMap(({ place }) => (place?.source === source ? statementAround(place) : [])),
    ];
    const around = places.filter((place) => place.start <= start && start < place.end);
    return Math.min(...around.map((place) => place.end - place.start));
  }

  /** Why a unit that was opened was not read in full. */
  problems(): NonNullable<Unit["problem"]>[] {
    return [...this.units.values()].flatMap((unit) => unit?.problem ?? []);
  }

  private add(unit: Unit): void {
    for (const file of unit.files) if (!this.files.has(file)) this.files.set(file, unit.root);
    for (const part of unit.parts) {
      if (this.parts.has(part)) continue;
      this.parts.add(part);
      for (const record of part.records) this.records.add(record);
      for (const alias of part.aliases) this.aliases.add(alias);
      for (const variable of part.variables) this.variables.add(variable);
      for (const call of part.macroCalls) this.macroCalls.add(call);
    }
  }

  private routinesWhere(file: SourceFile, isWanted: (place: Place) => boolean): Routine[] {
    const code = this.codeOf(file);
    if (!code) return [];
    const { unit } = code;
    const isBlind = this.blind.has(file);
    const functions = code.functions.filter((_, index) => isWanted(code.functionPlaces[index] as Place));
    const variables = code.variables.filter((each) => isWanted(placeOfVariable(each)));
    return [
      ...functions.flatMap((each) => this.routineOf(each) ?? []),
      ...variables.map((each) => remember(this.routines, each, () => routineOfGlobal(unit, each, isBlind))),
      ...code.fields
        .filter(({ field }) => isWanted(field.declarationPlace))
        .map(({ owner, field }) =>
          remember(this.routines, field, () => routineOfField(unit, owner, field, isBlind || owner.name.includes("<"))),
        ),
    ];
  }

  /** In any file that a unit of this side reads. */
  definitionsNamed(name: string): readonly FunctionDeclaration[] {
    return remember(this.definitions, name, () => {
      const word = /\w+/.exec(name)?.[0] ?? name;
      const others = this.context.filesMentioning(word).flatMap(({ source }) => source ?? []);
      return distinctBy([...this.filesWith(word), ...others], (file) => file)
        .filter((file) => writtenIn(file).indicesOf(word).length > 0)
        .flatMap((file) => this.functionsIn(file).filter((each) => each.name === name));
    });
  }

  private codeOf(file: SourceFile): FileCode | undefined {
    return remember(this.code, file, () => {
      const unit = this.unitFor(file);
      return unit && codeIn(unit, file);
    });
  }

  private unitFor(file: SourceFile): Unit | undefined {
    const root = this.files.get(file);
    return remember(this.units, root ?? file, () => {
      for (const unit of this.context.unitsReading(root ?? file, this.side)) {
        if (root ? unit.root === root : unit.files.includes(file)) return unit;
      }
      return undefined;
    });
  }
}
