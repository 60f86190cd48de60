// Turns a type as it is written into what it is: a struct's record, an enum, a pointer to a class, or a library's type.
import { remember } from "../../base/collections";
import { layoutLimits } from "../../base/limits/layout";
import { unknown } from "../../base/unknown";
import type { EnumType, IncompleteType, RecordType, Type } from "../../model/types";
import type { CSharpClass, TypeBindings } from "./file";
import { libraryType } from "./library-types";
import type { Names } from "./names";
import { recordOf } from "./structs/records";
import { anyObject, arrayOf, builtInType } from "./types";

const asParameter: WeakMap<Type, Type> = new WeakMap();
const enums: WeakMap<CSharpClass, EnumType> = new WeakMap();
const enumDeclarations: WeakMap<Type, CSharpClass> = new WeakMap();

export function declarationOfEnum(type: Type): CSharpClass | undefined {
  return enumDeclarations.get(type);
}

/** Those of a class, from its type arguments. One that is not given is unknown. */
export function bindingsOf(parameters: readonly string[], args: IncompleteType["args"]): Map<string, Type> {
  return new Map(
    parameters.map((name, index) => {
      const given = args?.[index];
      return [name, typeof given === "object" ? given : unknown(`the type \`${name}\` is chosen by a caller`)];
    }),
  );
}

export class Resolution {
  /** The structs whose fields are being resolved. */
  private readonly open: Set<CSharpClass> = new Set();
  private readonly plainStruct: (key: string) => Type | undefined;

  constructor(readonly names: Names) {
    this.plainStruct = names.cache((key) => {
      const [name = "", scope = ""] = key.split("\n");
      const declared = names.classNamed(name, 0, scope);
      return declared && this.struct(declared, []);
    });
  }

  resolve(type: Type, bindings?: TypeBindings): Type {
    if (type.kind === "pointer") return arrayOf(this.resolve(type.to, bindings));
    if (type.kind !== "incomplete") return type;
    const { name, within } = type;
    // It is a local function's type parameter.
    if (name.startsWith("<")) return anyObject;
    const bound = bindings?.get(name);
    // An overload inside a generic method was chosen for its parameter, so that must not pass for the primitive itself.
    if (bound) return bound.kind === "alias" ? remember(asParameter, bound, () => ({ ...bound })) : bound;
    const [alias, rival] = this.names.aliasesNamed(name, within);
    if (rival) return unknown(`what \`${name}\` stands for depends on the build`);
    // An alias's own target is looked up outside the file, so that none can lead back to itself.
    if (alias) return this.resolve(outsideAnyFile(alias.target));
    const args = (type.args ?? []).map((one) => (typeof one === "object" ? this.resolve(one, bindings) : anyObject));
    const declared = this.names.classOf(type);
    if (declared) return this.typeOf(declared, args);
    const full = this.names.expanded(name, within);
    const dot = full.lastIndexOf(".");
    return libraryType(full.slice(dot + 1), args, dot < 0 ? this.names.prefixesIn(within) : [full.slice(0, dot)]);
  }

  typeOf(declared: CSharpClass, args: readonly Type[]): Type {
    const { keyword, type, place } = declared;
    if (keyword === "delegate") return anyObject;
    if (keyword === "enum") return this.enumOf(declared);
    if (keyword !== "struct") return { kind: "pointer", to: args.length > 0 ? { ...type, args } : type };
    if (this.open.has(declared)) return unknown(`\`${type.name}\` contains itself`, place);
    const { most, of } = layoutLimits.structNesting;
    if (this.open.size > most) return unknown(`there are more than ${most} ${of}, which is the limit`, place);
    return (args.length === 0 && this.plainStruct(`${type.name}\n${type.within}`)) || this.struct(declared, args);
  }

  struct(declared: CSharpClass, args: readonly Type[]): RecordType {
    this.open.add(declared);
    try {
      return recordOf(declared, args, this);
    } finally {
      this.open.delete(declared);
    }
  }

  private enumOf(declared: CSharpClass): Type {
    const { type, place, underlying: written } = declared;
    const made = remember(enums, declared, (): EnumType => {
      const named = written?.kind === "incomplete" ? builtInType(written.name.replace(/^System\./, "")) : written;
      const underlying = written ? (named ?? unknown(`the base of \`${type.name}\` is not known`)) : builtInType("int");
      return { kind: "enum", name: type.name, underlying, range: { min: 0n, max: 0n }, packed: false, place };
    });
    enumDeclarations.set(made, declared);
    return made;
  }
}

function outsideAnyFile(type: Type): Type {
  if (type.kind === "pointer") return arrayOf(outsideAnyFile(type.to));
  if (type.kind !== "incomplete") return type;
  return { ...type, within: "", args: type.args?.map((one) => (typeof one === "object" ? outsideAnyFile(one) : one)) };
}
