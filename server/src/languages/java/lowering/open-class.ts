// A class while it is lowered, with the members that Java's compiler adds: those of enums and records, and the fields in
// which an anonymous class keeps the locals that it uses.
import type { Place } from "../../../base/source";
import type { Expression, Local } from "../../../model/ir";
import type { IncompleteType, Type } from "../../../model/types";
import { arrayLiteral, intrinsics } from "../../linking/intrinsics";
import { classType } from "../../linking/lowered-file";
import { OpenClass, ownField, type Signature } from "../../linking/open-class";
import { call, constant, member, symbol } from "../../parsing/ir-nodes";
import { type JavaClass, outerField } from "../file";
import { arrayOf, stringType } from "../types";

export class OpenJavaClass extends OpenClass implements JavaClass {
  /** The locals of the function around it that its methods use, each with its field. */
  readonly captured: Map<Local, string> = new Map();
  private readonly enumerators: Expression[] = [];

  constructor(
    name: string,
    scope: string,
    place: Place,
    bases: readonly IncompleteType[],
    readonly isInner: boolean,
    outer: OpenClass | undefined,
  ) {
    super(scope + name, classType(name, scope), place, bases, outer?.id);
    if (isInner && outer) this.members.set(outerField, { kind: "field", type: { kind: "pointer", to: outer.type } });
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
}
