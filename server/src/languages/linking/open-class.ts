// A class while it is lowered, in a language whose members are all declared, with their types.
import { addTo } from "../../base/collections";
import type { Place, SourceFile } from "../../base/source";
import type { Argument, Expression, Parameter, Procedure, Statement } from "../../model/ir";
import type { MemberMeaning } from "../../model/program";
import type { IncompleteType, Type } from "../../model/types";
import { block, declaration, evaluate, member, read, visitNodes } from "../parsing/ir-nodes";
import { callWithType, intrinsics } from "./intrinsics";
import type { ClassDeclaration, Definition } from "./lowered-file";

export interface StaticClass extends ClassDeclaration {
  /** What it extends and implements, as written in the scope around it. */
  readonly bases: readonly IncompleteType[];
  /** The id of the class around it. */
  readonly outerId?: string;
  /** The initialisers of its static fields that always have the same value, by name. */
  readonly constants: ReadonlyMap<string, Expression>;
}

export interface Signature {
  readonly name: string;
  readonly place: Place;
  readonly parameters: readonly Parameter[];
  readonly defaults?: Procedure["defaults"];
  readonly returns?: Type;
  readonly role: "constructor" | "static" | "final" | "virtual";
}

export function ownField(name: string, place: Place): Expression {
  return member({ kind: "self", place }, name, place);
}

/** A parameter that gathers is made into an array, or is the array that was passed. */
function procedureOf({ parameters, defaults, returns }: Signature, body: Statement): Procedure {
  const last = parameters.at(-1);
  if (!last?.gathers || last.type?.kind !== "pointer") return { parameters, defaults, returns, body };
  const { name, place, gathers } = last;
  const gatherer = { name, place, gathers };
  const value = callWithType(intrinsics.gathered, last.type.to, [{ value: read(gatherer) }], place);
  return {
    parameters: [...parameters.slice(0, -1), gatherer],
    defaults,
    returns,
    body: block([declaration(last, value, place), body], body.place),
  };
}

export function baseConstruction(
  type: IncompleteType | undefined,
  args: readonly Argument[],
  place: Place,
): Statement[] {
  return type ? [evaluate({ kind: "construct", type, args, storage: "base", place })] : [];
}

/** Made of literals, names and tables of strings alone, so that it has the same value wherever it is evaluated. */
export function isConstantExpression(value: Expression, stringType: Type): boolean {
  let isConstant = true;
  visitNodes(value, (node) => {
    const isTable =
      node.kind === "call" &&
      node.callee.kind === "symbol" &&
      node.callee.path === intrinsics.array &&
      node.typeArguments?.[0] === stringType;
    isConstant &&= isTable || !["call", "construct", "store", "self", "local", "closure"].includes(node.kind);
  });
  return isConstant;
}

function onlyReads(body: Statement): boolean {
  let changes = false;
  visitNodes(body, ({ kind }) => (changes ||= ["store", "call", "construct", "unknown", "address"].includes(kind)));
  return !changes;
}

export class OpenClass implements StaticClass {
  readonly source: SourceFile;
  readonly constructors: Definition[] = [];
  readonly methods: Map<string, Definition[]> = new Map();
  readonly members: Map<string, MemberMeaning> = new Map();
  readonly constants: Map<string, Expression> = new Map();
  readonly definitions: Definition[] = [];
  /** What runs when the class is loaded. */
  readonly startUp: Statement[] = [];

  constructor(
    readonly id: string,
    readonly type: IncompleteType,
    readonly place: Place,
    readonly bases: readonly IncompleteType[],
    readonly outerId: string | undefined,
  ) {
    this.source = place.source;
  }

  define(signature: Signature, body: Statement | undefined): Definition {
    const { name, place, parameters, defaults, returns, role } = signature;
    const family = `${this.id}.${name}`;
    const procedure = body && procedureOf(signature, body);
    const definition: Definition = {
      ...{ id: `${family}#${this.definitions.length}`, family, name, place, parameters, defaults, returns, procedure },
      owner: role === "static" ? undefined : this.type,
      classId: this.id,
      isConstructor: role === "constructor",
      isVirtual: role === "virtual",
      isReadOnly: body !== undefined && onlyReads(body),
    };
    this.definitions.push(definition);
    if (role === "constructor") this.constructors.push(definition);
    else addTo(this.methods, name, definition);
    return definition;
  }

  /** Gives the expression that names it. */
  addStatic(name: string, type: Type | undefined, place: Place): Expression {
    const global = { id: `${this.id}.${name}`, name, type, place };
    this.members.set(name, { kind: "global", global });
    return { kind: "global", global, place };
  }

  close(): void {
    const { place, startUp } = this;
    if (startUp.length > 0)
      this.define({ name: "<static>", place, parameters: [], role: "static" }, block(startUp, place));
  }
}
