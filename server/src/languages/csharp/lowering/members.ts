// Lowers the members of a C# type. An automatic property is a field, and one that only reads and writes a field is
// another name for it. The accessors of any other are methods that have its name.
// A constructor opens with the initialisers of the members, and then that of its base.
import type { Node } from "web-tree-sitter";
import type { Place } from "../../../base/source";
import type { Unknown } from "../../../base/unknown";
import type { Argument, Expression, Parameter, Statement } from "../../../model/ir";
import type { Type } from "../../../model/types";
import { classType, mentionsOf } from "../../linking/lowered-file";
import { simpleSpellingOf } from "../../linking/methods";
import { baseConstruction, isConstantExpression, OpenClass, ownField, type Signature } from "../../linking/open-class";
import { partsOf } from "../../parsing/file-tree";
import { assign, block, call, constant, declaration, read, symbol, unknownValue } from "../../parsing/ir-nodes";
import { snippetAt, spelled } from "../../parsing/snippet";
import { csharpLexicon } from "../lexicon";
import {
  type Attribute,
  conversionName,
  type CSharpClass,
  indexerName,
  type Method,
  nativeScope,
  type StoredMember,
} from "../file";
import { anyObject, arrayOf, builtInType, stringType } from "../types";
import { StatementLowering } from "./statements";
import { hasToken, partOf } from "./types";

const longestPlainAccessor = 200;

type Heading = Omit<CSharpClass, keyof OpenClass | "stored" | "opening"> & Pick<CSharpClass, "place">;

export class OpenCSharpClass extends OpenClass implements CSharpClass {
  declare readonly keyword: Heading["keyword"];
  declare readonly typeParameters: readonly string[];
  declare readonly isPartial: boolean;
  declare readonly attributes: readonly Attribute[];
  declare readonly keywordPlace: Place;
  declare readonly bodyPlace: Place;
  declare readonly declarationPlace: Place;
  readonly underlying: Type | undefined;
  readonly stored: StoredMember[] = [];
  readonly opening: Statement[] = [];
  /** The names that its code increments. */
  readonly counters: Set<string> = new Set();
  problem: Unknown | undefined = undefined;

  constructor(
    id: string,
    name: string,
    scope: string,
    bases: readonly Type[],
    outerId: string | undefined,
    heading: Heading,
  ) {
    const args = heading.typeParameters.map(() => anyObject);
    const named = heading.keyword === "enum" ? [] : bases.filter((base) => base.kind === "incomplete");
    super(id, { ...classType(name, scope), args: args.length > 0 ? args : undefined }, heading.place, named, outerId);
    Object.assign(this, heading);
    this.underlying = bases[0];
  }

  defineMethod(signature: Signature, body: Statement | undefined, traits: Partial<Method> = {}): Method {
    const isGeneric = this.typeParameters.length + (traits.typeParameters?.length ?? 0) > 0;
    return Object.assign(this.define(signature, body), traits, { isGeneric });
  }
}

/** One variable of a member's declaration. */
interface Variable {
  readonly form: StoredMember["form"];
  readonly declaration: Node;
  readonly declarator: Node;
  readonly written: Node;
}

export abstract class MemberLowering extends StatementLowering {
  protected owner: OpenCSharpClass | undefined;

  protected abstract lowerType(node: Node): void;

  protected get isInStruct(): boolean {
    return this.owner?.keyword === "struct";
  }

  protected typeOfMember(name: string): Type | undefined {
    const meaning = this.owner?.members.get(name);
    return meaning?.kind === "global" ? meaning.global.type : meaning?.kind === "field" ? meaning.type : undefined;
  }

  protected attributesOf(node: Node): Attribute[] {
    const written = partsOf(node).flatMap((list) => (list.type === "attribute_list" ? partsOf(list) : []));
    return written.map((attribute) => ({
      name: this.dottedNameOf(attribute.childForFieldName("name")).replace(/^.*\.|Attribute$/g, ""),
      args: this.argumentsOf(partOf(attribute, "attribute_argument_list")),
      place: this.placeOf(attribute),
    }));
  }

  protected lowerMembers(declared: OpenCSharpClass, node: Node): void {
    const parts = partsOf(node.childForFieldName("body"));
    const variables = parts.flatMap((part) => this.variablesOf(declared, part));
    const names = new Set(parts.map((part) => this.nameOf(part.childForFieldName("name"))));
    for (const { declarator } of variables) names.add(this.nameOf(declarator.childForFieldName("name")));
    for (const update of node.descendantsOfType("++"))
      declared.counters.add(this.dottedNameOf(update.parent?.firstNamedChild).replace(/^this\./, ""));
    const primary = partOf(node, "parameter_list");
    const kept = partsOf(primary).flatMap((declarator): Variable[] => {
      const written = declarator.childForFieldName("type");
      const isOwn = written && !names.has(this.nameOf(declarator.childForFieldName("name")));
      return isOwn ? [{ form: "parameter", declaration: declarator, declarator, written }] : [];
    });
    for (const variable of [...kept, ...variables]) this.declareVariable(declared, variable);
    this.inScope(() => {
      const head = this.parametersOf(primary);
      for (const variable of [...kept, ...variables]) this.initializeVariable(declared, variable);
      if (!primary && (declared.keyword !== "class" || parts.some((part) => this.isConstructor(part)))) return;
      const { place, type, opening } = declared;
      const list = partOf(node, "base_list");
      const args = this.argumentsOf(
        partOf(list, "argument_list") ?? partOf(partOf(list, "primary_constructor_base_type"), "argument_list"),
      );
      const body = block([...opening, ...baseConstruction(declared.bases[0], args, place)], place);
      declared.defineMethod({ name: type.name, place, ...head, role: "constructor" }, body, { isImplicit: !primary });
    });
    for (const part of parts) this.inScope(() => this.lowerMember(declared, part, primary !== undefined));
    if (node.type === "record_declaration") return;
    // Outside a record, a parameter is kept only if a method uses it.
    const isUsed = ({ name, form }: StoredMember): boolean =>
      form !== "parameter" || declared.definitions.some((one) => !one.isConstructor && mentionsOf(one).names.has(name));
    declared.stored.push(...declared.stored.splice(0).filter(isUsed));
  }

  private isConstructor(node: Node): boolean {
    return node.type === "constructor_declaration" && !hasToken(node, "static");
  }

  private variablesOf({ keyword }: OpenCSharpClass, declaration: Node): Variable[] {
    const list = partOf(declaration, "variable_declaration");
    const written = (list ?? declaration).childForFieldName("type");
    if (!written) return [];
    if (list) {
      const declarators = partsOf(list).filter(({ type }) => type === "variable_declarator");
      return declarators.map((declarator) => ({ form: "field", declaration, declarator, written }));
    }
    const accessors = partsOf(declaration.childForFieldName("accessors"));
    const usesField = accessors.length > 0 && /\bfield\s*[=;]/.test(this.textOf(declaration));
    const isAutomatic = accessors.some((one) => !one.childForFieldName("body")) || usesField;
    const isAbstract = keyword === "interface" || hasToken(declaration, "abstract");
    return declaration.type === "property_declaration" && isAutomatic && !isAbstract
      ? [{ form: "property", declaration, declarator: declaration, written }]
      : [];
  }

  private declareVariable(declared: OpenCSharpClass, { form, declaration, declarator, written }: Variable): void {
    const nameNode = declarator.childForFieldName("name") ?? declarator;
    const [name, place] = [this.nameOf(nameNode), this.placeOf(nameNode)];
    const doubt = this.doubtAbout(place, declared.place.start);
    const length = this.argumentsOf(partOf(declarator, "bracketed_argument_list"))[0]?.value;
    const own = this.typeOf(written);
    // Each branch of an `#if` may declare it in its own way.
    const type = doubt && declared.members.has(name) ? anyObject : length ? arrayOf(own) : own;
    if (hasToken(declaration, "static") || hasToken(declaration, "const"))
      return void declared.addStatic(name, type, place);
    declared.members.set(name, {
      kind: "field",
      type,
      isFinal: hasToken(declaration, "readonly") || form === "parameter",
    });
    const isPublic = form === "parameter" || hasToken(declaration, "public") || hasToken(declaration, "internal");
    declared.stored.push({
      ...{ name, form, length, doubt, place, type: own },
      spelling: this.textOf(written),
      access: isPublic ? "public" : "private",
      attributes: this.attributesOf(declaration),
      typePlace: this.placeOf(written),
      declaratorPlace: form === "field" ? this.placeOf(declarator) : place,
      declarationPlace:
        declared.stored.findLast((one) => one.declarationPlace.start === declaration.startIndex)?.declarationPlace ??
        this.placeOf(declaration),
    });
    // Only through a method can it stand in for a property of a base.
    if (form === "property" && declared.bases.length > 0)
      declared.defineMethod(
        { name, place, parameters: [], returns: type, role: "virtual" },
        { kind: "return", value: ownField(name, place), place },
      );
  }

  private initializeVariable(declared: OpenCSharpClass, { form, declaration, declarator }: Variable): void {
    const nameNode = declarator.childForFieldName("name") ?? declarator;
    const [name, place] = [this.nameOf(nameNode), this.placeOf(declarator)];
    const value =
      form === "parameter" ? this.lowerName(nameNode) : this.initialValueOf(declarator, this.typeOfMember(name));
    const meaning = declared.members.get(name);
    // A counter and a flag are used while they are still zero. Any other field is taken to be set first.
    if (!value && meaning?.kind === "field" && (declared.counters.has(name) || meaning.type === builtInType("bool")))
      declared.opening.push(assign(ownField(name, place), constant(0, place), place));
    if (!value) return;
    if (meaning?.kind !== "global") return void declared.opening.push(assign(ownField(name, place), value, place));
    const isConstant =
      hasToken(declaration, "const") || (hasToken(declaration, "readonly") && isConstantExpression(value, stringType));
    const doubt = declared.constants.has(name) ? this.doubtAbout(place, declared.place.start) : undefined;
    if (isConstant) declared.constants.set(name, doubt ? unknownValue(doubt.reason, place) : value);
    declared.startUp.push(assign(symbol(name, place), value, place));
  }

  private roleOf({ keyword }: OpenCSharpClass, node: Node): Signature["role"] {
    if (hasToken(node, "static")) return "static";
    return keyword === "interface" || ["virtual", "abstract", "override"].some((word) => hasToken(node, word))
      ? "virtual"
      : "final";
  }

  private lowerMember(declared: OpenCSharpClass, node: Node, hasPrimary: boolean): void {
    const nameNode = node.childForFieldName("name") ?? node.childForFieldName("operator") ?? node;
    const [name, place, role] = [this.nameOf(nameNode), this.placeOf(nameNode), this.roleOf(declared, node)];
    const [list, written] = [node.childForFieldName("parameters"), node.childForFieldName("body")];
    const returns = this.typeOf(node.childForFieldName("returns") ?? node.childForFieldName("type"));
    switch (node.type) {
      case "method_declaration":
      case "operator_declaration": {
        const head = this.parametersOf(list);
        const body = written ? this.bodyOf(written, returns) : this.nativeCall(node, name, head.parameters, place);
        // The half of a partial method that has no body is no overload.
        if (!body && hasToken(node, "partial")) return;
        const isExtension = partsOf(list).some((parameter) => hasToken(parameter, "this"));
        return void declared.defineMethod({ name, place, ...head, returns, role }, body, {
          typeParameters: this.typeParametersOf(node),
          isExtension,
        });
      }
      case "conversion_operator_declaration": {
        // One that converts the class's own objects is a method of theirs.
        const [local] = this.parametersOf(list).parameters;
        if (!local || !written || simpleSpellingOf(local.type) !== declared.type.name) return;
        const self: Expression = { kind: "self", place };
        const value: Expression = this.isInStruct ? { kind: "dereference", operand: self, place } : self;
        const body = block([declaration(local, value, place), this.bodyOf(written, returns)], place);
        return void declared.defineMethod(
          { name: conversionName, place, parameters: [], returns, role: "final" },
          body,
        );
      }
      case "constructor_declaration": {
        const head = this.parametersOf(list);
        const first = partOf(node, "constructor_initializer");
        const args: Argument[] = this.argumentsOf(partOf(first, "argument_list"));
        const body = written ? [this.bodyOf(written, undefined)] : [];
        if (role === "static") return void declared.startUp.push(...body);
        const delegates = hasPrimary || (first !== undefined && hasToken(first, "this"));
        const base = baseConstruction(
          delegates ? declared.type : declared.bases[0],
          args,
          first ? this.placeOf(first) : place,
        );
        const statements = [...(delegates ? [] : declared.opening), ...base, ...body];
        return void declared.defineMethod(
          { name, place, ...head, role: "constructor" },
          block(statements, this.placeOf(node)),
        );
      }
      case "property_declaration":
      case "indexer_declaration":
        if (!declared.members.has(name))
          this.lowerAccessors(declared, node, {
            name: list ? indexerName : name,
            place,
            returns,
            role,
            ...this.parametersOf(list),
          });
        return;
      default:
        this.lowerType(node);
    }
  }

  private lowerAccessors(declared: OpenCSharpClass, node: Node, signature: Signature): void {
    const { name, place, parameters, returns } = signature;
    const accessor = (...words: string[]): Node | null | undefined =>
      partsOf(node.childForFieldName("accessors"))
        .find((one) => words.some((word) => hasToken(one, word)))
        ?.childForFieldName("body");
    const [get, set] = [node.childForFieldName("value") ?? accessor("get"), accessor("set", "init")];
    const field = signature.role === "virtual" || parameters.length > 0 ? undefined : this.fieldBehind(get, set);
    const meaning = field === undefined ? undefined : declared.members.get(field);
    const isAlike = simpleSpellingOf(this.typeOfMember(field ?? "")) === simpleSpellingOf(returns);
    if (meaning && meaning.kind !== "getter" && isAlike)
      return void declared.members.set(name, meaning.kind === "field" ? { storedAs: field, ...meaning } : meaning);
    const callable = declared.defineMethod(signature, get ? this.bodyOf(get, returns) : undefined);
    const value: Parameter = { name: "value", type: returns, place };
    this.scopes.at(-1)?.set(value.name, value);
    const setter = set
      ? declared.defineMethod(
          { ...signature, parameters: [...parameters, value], returns: undefined },
          this.bodyOf(set, undefined),
        )
      : undefined;
    declared.members.set(name, { kind: "getter", callable: Object.assign(callable, { isReadOnly: true }), setter });
  }

  /** Of accessors that only read and write one variable. */
  private fieldBehind(get: Node | null | undefined, set: Node | null | undefined): string | undefined {
    const codeOf = (body: Node): string =>
      spelled(snippetAt(this.placeOf(body), csharpLexicon)).replace(/^(?:=>|\{(?:return )?)(?:this\.)?|;\}$/g, "");
    const name = get && get.endIndex - get.startIndex < longestPlainAccessor ? codeOf(get) : undefined;
    return !set || codeOf(set) === `${name}=value` ? name : undefined;
  }

  /** An imported function is a call of its entry point, so a project's own binding of the C API is followed. */
  private nativeCall(node: Node, name: string, parameters: readonly Parameter[], place: Place): Statement | undefined {
    const imported = this.attributesOf(node).find((attribute) => /^(?:Dll|Library)Import$/.test(attribute.name));
    const entry = imported?.args.find((argument) => argument.name === "EntryPoint")?.value;
    const path = entry?.kind === "constant" && typeof entry.value === "string" ? entry.value : name;
    const value: Expression = call(
      symbol(`${nativeScope}${path}`, place),
      parameters.map((local) => read(local)),
      place,
    );
    return imported && { kind: "return", value, place };
  }
}
