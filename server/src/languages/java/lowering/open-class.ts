// A class while it is lowered, with the members that Java's compiler adds: those of enums and records, and the fields in
// which an anonymous class keeps the locals that it uses.
import { addTo } from "../../../base/collections";
import type { Place } from "../../../base/source";
import type { Expression, Local, Parameter, Procedure, Statement } from "../../../model/ir";
import type { MemberMeaning } from "../../../model/program";
import type { IncompleteType, Type } from "../../../model/types";
import { classType, type Definition } from "../../linking/lowered-file";
import { block, call, constant, member, read, symbol } from "../../parsing/ir-nodes";
import { intrinsics, type JavaClass, outerField, staticInitializer } from "../file";
import { arrayOf, stringType } from "../types";
import { arrayLiteral } from "./expressions";

export interface Signature {
  readonly name: string;
  readonly place: Place;
  readonly parameters: readonly Parameter[];
  readonly returns?: Type;
  readonly role: "constructor" | "static" | "final" | "virtual";
}

export function ownField(name: string, place: Place): Expression {
  return member({ kind: "self", place }, name, place);
}

/** A parameter with `...` is made into an array, or is the array that was passed. */
function procedureOf(parameters: readonly Parameter[], returns: Type | undefined, body: Statement): Procedure {
  const last = parameters.at(-1);
  if (!last?.gathers || last.type?.kind !== "pointer") return { parameters, returns, body };
  const { name, place, gathers } = last;
  const gatherer = { name, place, gathers };
  const callee = symbol(intrinsics.gathered, place);
  const value: Expression = {
    kind: "call",
    callee,
    args: [{ value: read(gatherer) }],
    typeArguments: [last.type.to],
    place,
  };
  return {
    parameters: [...parameters.slice(0, -1), gatherer],
    returns,
    body: block([{ kind: "declare", local: last, value, place }, body], body.place),
  };
}

export class OpenClass implements JavaClass {
  readonly id: string;
  readonly type: IncompleteType;
  readonly source: Place["source"];
  readonly outerId: string | undefined;
  readonly constructors: Definition[] = [];
  readonly methods: Map<string, Definition[]> = new Map();
  readonly members: Map<string, MemberMeaning> = new Map();
  readonly constants: Map<string, Expression> = new Map();
  readonly definitions: Definition[] = [];
  /** The locals of the function around it that its methods use, each with its field. */
  readonly captured: Map<Local, string> = new Map();
  /** What runs when the class is loaded. */
  readonly startUp: Statement[] = [];
  private readonly enumerators: Expression[] = [];

  constructor(
    name: string,
    scope: string,
    readonly place: Place,
    readonly bases: readonly IncompleteType[],
    readonly isInner: boolean,
    outer: OpenClass | undefined,
  ) {
    this.id = scope + name;
    this.type = classType(name, scope);
    this.source = place.source;
    this.outerId = outer?.id;
    if (isInner && outer) this.members.set(outerField, { kind: "field", type: { kind: "pointer", to: outer.type } });
  }

  define({ name, place, parameters, returns, role }: Signature, body: Statement | undefined): void {
    const family = `${this.id}.${name}`;
    const procedure = body && procedureOf(parameters, returns, body);
    const definition: Definition = {
      ...{ id: `${family}#${this.definitions.length}`, family, name, place, parameters, returns, procedure },
      owner: role === "static" ? undefined : this.type,
      classId: this.id,
      isConstructor: role === "constructor",
      isVirtual: role === "virtual",
    };
    this.definitions.push(definition);
    if (role === "constructor") this.constructors.push(definition);
    else addTo(this.methods, name, definition);
  }

  /** Gives the expression that names it. */
  addStatic(name: string, type: Type | undefined, place: Place): Expression {
    const global = { id: `${this.id}.${name}`, name, type, place };
    this.members.set(name, { kind: "global", global });
    return { kind: "global", global, place };
  }

  capture(local: Local, place: Place): Expression {
    const name = `<captured ${local.name}>`;
    this.captured.set(local, name);
    this.members.set(name, { kind: "field", type: local.type, isFinal: true });
    return ownField(name, place);
  }

  /** Unless the class has written one itself. */
  addAccessor(name: string, value: Expression, returns: Type | undefined, role: Signature["role"] = "final"): void {
    if (this.methods.get(name)?.some(({ parameters }) => parameters.length === 0)) return;
    const { place } = value;
    this.define({ name, place, parameters: [], returns, role }, { kind: "return", value, place });
  }

  addEnumerator(name: string, construction: Expression, place: Place): void {
    const type: Type = { kind: "pointer", to: this.type };
    const value = call(
      symbol(intrinsics.enumerator, place),
      [construction, constant(name, place), constant(this.enumerators.length, place)],
      place,
    );
    const global = this.addStatic(name, type, place);
    this.enumerators.push(global);
    this.constants.set(name, value);
  }

  addEnumMethods(): void {
    const { place } = this;
    this.addAccessor("toString", call(member({ kind: "self", place }, "name", place), [], place), stringType);
    const element: Type = { kind: "pointer", to: this.type };
    const items = this.enumerators.map((value) => ({ value }));
    this.addAccessor("values", arrayLiteral(element, items, place), arrayOf(element), "static");
  }

  close(): void {
    const { place, startUp } = this;
    if (startUp.length > 0)
      this.define({ name: staticInitializer, place, parameters: [], role: "static" }, block(startUp, place));
  }
}
