// A C or C++ unit as the interpreter sees it.
import { groupBy } from "../../base/collections";
import { lineStartAt } from "../../base/edits";
import { placeKey } from "../../base/source";
import type { Expression, FunctionSyntax } from "../../model/syntax";
import { type RecordType, type Type, innermostElement, scalar } from "../../model/types";
import type { Token } from "../../languages/c/preprocess/token";
import { initializerOf, syntaxOf } from "../../languages/c/body";
import type { FunctionDeclaration, Unit, VariableDeclaration } from "../../languages/c/unit";
import type { Api } from "./api";
import { boostCompute } from "../../libraries/boost-compute/calls";
import { cApi } from "../../libraries/c/c-api";
import { cppBindings } from "../../libraries/c/cpp-bindings";
import { standardLibrary } from "../../libraries/c/standard-library";
import type { Module } from "./module";
import type { Global, Routine } from "./program";
import { bareOf, lastName, recordOf } from "./types";

export const cApis: readonly Api[] = [cApi, cppBindings, boostCompute, standardLibrary];

/** Every call that binds, launches or transfers has one of these. */
export const cApiWords: RegExp =
  /\b(?:(?:cl|__clew)(?:SetKernelArg\w*|CreateKernel|CreateBuffer\w*|Enqueue(?:NDRangeKernel|Task|ReadBuffer|WriteBuffer))|setArg|set_args?|KernelFunctor|make_kernel|EnqueueArgs|create_kernel|enqueue(?:NDRangeKernel|Task|ReadBuffer|WriteBuffer|_(?:1d_range_kernel|nd_range_kernel|task|read_buffer\w*|write_buffer\w*))|cl::(?:Buffer|Kernel)|compute::(?:buffer|kernel))\b/;

function ownerOf({ qualifier, scope, name }: FunctionDeclaration, unit: Unit): RecordType | undefined {
  if (qualifier === undefined) return scope.record;
  const entity = unit.lookup(qualifier, scope) ?? unit.lookup(name, scope);
  return entity?.kind === "type" ? recordOf(unit.complete(entity.type)) : undefined;
}

/** The tokens after the `=` of each parameter. */
function defaultsOf(unit: Unit, declaration: FunctionDeclaration): (Token[] | undefined)[] {
  const tokens = unit.tokensOf(declaration.head);
  const start = tokens.findIndex((token, index) => token.text === "(" && tokens[index - 1]?.text === declaration.name);
  const defaults: (Token[] | undefined)[] = [undefined];
  let depth = 0;
  for (const token of start < 0 ? [] : tokens.slice(start + 1)) {
    depth += Number(["(", "<", "{"].includes(token.text)) - Number([")", ">", "}"].includes(token.text));
    if (token.text === ">>") depth -= 2;
    if (depth < 0) break;
    if (depth === 0 && token.text === ",") defaults.push(undefined);
    else if (depth === 0 && token.text === "=") defaults[defaults.length - 1] = [];
    else defaults.at(-1)?.push(token);
  }
  return defaults;
}

class CRoutine implements Routine {
  readonly language: Routine["language"];
  readonly name: string;
  readonly place: Routine["place"];
  readonly length: number;
  private record: RecordType | undefined | null = null;
  private defaults: (Token[] | undefined)[] | undefined = undefined;

  constructor(
    private readonly unit: Unit,
    private readonly declaration: FunctionDeclaration,
  ) {
    const { name, place, body } = declaration;
    this.language = unit.language === "c" ? "c" : "c++";
    this.name = name;
    this.place = place;
    this.length = body ? body.place.end - body.place.start : 0;
  }

  private get ownerRecord(): RecordType | undefined {
    if (this.record === null) this.record = ownerOf(this.declaration, this.unit);
    return this.record;
  }

  get owner(): string | undefined {
    const { qualifier, scope } = this.declaration;
    if (this.ownerRecord) return lastName(this.ownerRecord.name);
    return qualifier === undefined || this.unit.lookup(qualifier, scope)?.kind === "namespace"
      ? undefined
      : lastName(qualifier);
  }

  /** A method may be called through any of its class's bases. */
  get declaredIn(): string[] | undefined {
    const record = this.ownerRecord;
    return record && [record, ...basesOf(record)].map(({ place }) => place.source.path);
  }

  syntax(): FunctionSyntax {
    return syntaxOf(this.unit, this.declaration);
  }

  mayMatch(pattern: RegExp): boolean {
    const { body, head } = this.declaration;
    if (body && this.unit.mayMatch(body, pattern)) return true;
    // A constructor's member initialisers are in its head, after its own name.
    const { source, end } = head.place;
    return (
      this.name === this.owner && source === this.place.source && pattern.test(source.text.slice(this.place.end, end))
    );
  }

  defaultArgument(index: number): Expression | undefined {
    const { unit, declaration } = this;
    if (this.language === "c") return undefined;
    if (!this.defaults) {
      const own = defaultsOf(unit, declaration);
      const prototypes = own.some(Boolean)
        ? []
        : unit.parts.flatMap((part) => part.prototypes.filter(({ name }) => name === this.name));
      const declared = prototypes
        .map((prototype) => defaultsOf(unit, prototype))
        .filter(({ length }) => length === own.length);
      this.defaults = declared.length === 1 ? declared[0] : own;
    }
    const tokens = this.defaults?.[index];
    const place = tokens?.[0];
    if (!tokens || !place) return undefined;
    if (/^(NULL|nullptr)$/.test(place.text)) return { kind: "literal", place, value: null };
    const value = unit.evaluate(tokens, declaration.scope);
    return typeof value === "bigint"
      ? { kind: "literal", place, value, type: scalar("int") }
      : { kind: "other", place, mentions: [] };
  }
}

function basesOf(record: RecordType): RecordType[] {
  const found = new Set([record]);
  for (const { bases } of found) for (const base of bases.flatMap(({ type }) => recordOf(type) ?? [])) found.add(base);
  return [...found].slice(1);
}

function isExtern({ typePlace, initializer }: VariableDeclaration): boolean {
  const { source, start } = typePlace;
  return !initializer && /\bextern\b[^;]*$/.test(source.text.slice(lineStartAt(source, start), start));
}

/** Such a table may be huge, and holds no name, handle or index to follow. */
function isTableOfData({ type, isConst, initializer = [] }: VariableDeclaration): boolean {
  const bare = bareOf(type);
  if (bare?.kind !== "array") return false;
  const element = innermostElement(bare);
  const isShort = initializer.every(({ deferred }) => !deferred || deferred.place.end - deferred.place.start < 8000);
  return element.kind === "scalar" ? element.name !== "char" && !(isShort && isConst) : !isShort;
}

function globalOf(unit: Unit, variable: VariableDeclaration): Global {
  const { name, place, type, isStatic, isConst } = variable;
  return {
    key: `${placeKey(place)}:${name}`,
    name,
    place,
    type: unit.complete(type),
    isScoped: isStatic,
    isExternal: isExtern(variable),
    initializer: () => (isTableOfData(variable) ? undefined : initializerOf(unit, variable)),
    isConstant: isConst ? () => true : undefined,
  };
}

export function cModule(unit: Unit): Module {
  const variables = groupBy(
    unit.parts.flatMap((part) => part.variables),
    ({ name }) => [name],
  );
  let derived: Map<string, RecordType[]> | undefined;
  const defined = (name: string): VariableDeclaration | undefined =>
    variables.get(name)?.findLast((variable) => !isExtern(variable));
  return {
    routines: unit.parts.flatMap(({ functions }) => functions.map((declaration) => new CRoutine(unit, declaration))),
    globalFor({ variable }) {
      const declared =
        variable &&
        variables.get(variable.name)?.find((candidate) => placeKey(candidate.place) === placeKey(variable.place));
      return declared && globalOf(unit, isExtern(declared) ? (defined(declared.name) ?? declared) : declared);
    },
    globalNamed(name) {
      const variable = defined(name);
      return variable && !variable.isStatic ? globalOf(unit, variable) : undefined;
    },
    basesOf(owner) {
      derived ??= groupBy(
        unit.parts.flatMap(({ records }) => records.filter(({ bases }) => bases.length > 0)),
        ({ name }) => [lastName(name)],
      );
      const [record] = derived.get(owner) ?? [];
      return record ? basesOf(record).map(({ name }) => lastName(name)) : [];
    },
    complete: (type: Type) => unit.complete(type),
    problem: () => unit.problem,
  };
}
