// What one file declares, by scope. It depends on that file's text alone, so it lasts until the file is edited.
import { addTo, remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import { Expander } from "./macros";
import { type Attributed, nameOf, parseFile, segmentsOf, type Syntax, withAttributes } from "./syntax";

/** A module, or the items in a function's body. */
export interface Scope {
  readonly id: string;
  readonly source: SourceFile;
  /** The module or function that it is the inside of. A file has none. */
  readonly holder?: Item;
  readonly items: Map<string, Item[]>;
  /** The path behind each name that a `use` brings in. Under `cfg` there may be several. */
  readonly imports: Map<string, string[][]>;
  readonly globs: string[][];
}

export interface Item extends Attributed {
  /** The file's path, `::`, a number, a dot and the name. A declared crate's items have no number. */
  readonly id: string;
  readonly name: string;
  /** The node's type without `_item`: `struct`, `function`, `impl`, `macro_definition` and so on. */
  readonly kind: string;
  readonly scope: Scope;
  /** The `impl` or trait that holds it. */
  readonly owner?: Item;
  /** Of a function, and of a module with a body. */
  inner?: Scope;
}

export interface RustFile {
  readonly tree: Syntax;
  readonly root: Scope;
  /** By id, at any depth. */
  readonly items: ReadonlyMap<string, Item>;
  /** The functions and constants of `impl`s and traits, by name. */
  readonly members: ReadonlyMap<string, readonly Item[]>;
  readonly macros: ReadonlyMap<string, readonly Item[]>;
}

const itemType =
  /^(mod|struct|union|enum|type|function|const|static|trait|impl)(?:_signature)?_item$|^macro_definition$/;
const builtInNames: Readonly<Record<string, string>> = { array_type: "slice", pointer_type: "pointer" };
/** It only rules a body out. */
const mayHoldItem = /\b(?:mod|struct|union|enum|type|fn|const|static|trait|impl|use|macro_rules)\b/;

/** A declared crate has its name for a path. */
export function isDeclared({ scope }: Item): boolean {
  return !scope.source.path.includes("/");
}

export function isItem({ type }: Syntax): boolean {
  return itemType.test(type) || /^(?:use|extern_crate)_declaration$|^foreign_mod_item$/.test(type);
}

function newScope(source: SourceFile, holder?: Item): Scope {
  return { id: holder?.id ?? source.path, source, holder, items: new Map(), imports: new Map(), globs: [] };
}

function addImports(node: Syntax | undefined, before: readonly string[], scope: Scope): void {
  const pathOf = (path: Syntax | undefined): string[] =>
    [...before, ...segmentsOf(path).map(({ name }) => name)].filter((name, at) => at === 0 || name !== "self");
  if (node?.type === "use_list") for (const part of node.parts) addImports(part, before, scope);
  else if (node?.type === "scoped_use_list") addImports(node.field("list"), pathOf(node.field("path")), scope);
  else if (node?.type === "use_wildcard") scope.globs.push(pathOf(node.parts[0]));
  else if (node) {
    const alias = node.field("alias");
    const path = pathOf(alias ? (node.field("path") ?? node.field("name")) : node);
    addTo(scope.imports, alias ? nameOf(alias) : (path.at(-1) ?? ""), path);
  }
}

class ItemReader implements RustFile {
  readonly tree: Syntax;
  readonly root: Scope;
  readonly items: Map<string, Item> = new Map();
  readonly members: Map<string, Item[]> = new Map();
  readonly macros: Map<string, Item[]> = new Map();
  private readonly expander: Expander = new Expander();

  constructor(private readonly source: SourceFile) {
    this.root = newScope(source);
    this.tree = parseFile(source);
    this.read(this.tree, this.root);
  }

  private read({ parts }: Syntax, scope: Scope, owner?: Item): void {
    for (const written of withAttributes(parts)) {
      const { node } = written;
      const [kind, shortKind] = itemType.exec(node.type) ?? [];
      if (kind) this.add(written, shortKind ?? kind, scope, owner);
      else if (node.type === "use_declaration") addImports(node.field("argument"), [], scope);
      else if (node.type === "extern_crate_declaration" && node.field("alias")) addImports(node, [], scope);
      else if (node.type === "macro_invocation") this.expand(node, scope, owner);
      else if (mayHoldItem.test(node.text) || node.type === "expression_statement") this.read(node, scope, owner);
    }
  }

  /** Only a macro of this file, or `lazy_static!`, is known here. Those in a body are expanded with the body. */
  private expand(invocation: Syntax, scope: Scope, owner?: Item): void {
    if (scope.holder?.kind === "function") return;
    const name = segmentsOf(invocation.field("macro")).at(-1)?.name ?? "";
    const macros = name === "lazy_static" ? itemsOf(lazyStatic).macros : this.macros;
    const definition = macros.get(name)?.at(-1)?.node;
    if (definition) this.expander.expand(definition, invocation, (block) => this.read(block, scope, owner));
  }

  private add(written: Attributed, kind: string, scope: Scope, owner: Item | undefined): void {
    const { node } = written;
    const { path } = this.source;
    const type = kind === "impl" ? node.field("type") : undefined;
    const name = type ? (builtInNames[type.type] ?? segmentsOf(type).at(-1)?.name ?? "") : nameOf(node.field("name"));
    const qualifier = path.includes("/") || type ? `${this.items.size}.` : owner ? `${owner.name}.` : "";
    const item: Item = { ...written, id: `${path}::${qualifier}${name}`, name, kind, scope, owner };
    this.items.set(item.id, item);
    if (kind === "macro_definition") addTo(this.macros, name, item);
    else if (!type) addTo(owner ? this.members : scope.items, name, item);
    const body = node.field("body");
    if (body && (kind === "impl" || kind === "trait")) this.read(body, scope, item);
    if (!body || (kind !== "mod" && (kind !== "function" || !mayHoldItem.test(body.text)))) return;
    this.read(body, (item.inner = newScope(this.source, item)));
  }
}

const lazyStatic: SourceFile = {
  path: "lazy_static",
  text: `macro_rules! lazy_static {
    ($($(#[$attribute:meta])* $visibility:vis static ref $name:ident: $type:ty = $value:expr;)*) => { $(static $name: $type = $value;)* };
  }`,
};

const files: WeakMap<SourceFile, RustFile> = new WeakMap();

export function itemsOf(source: SourceFile): RustFile {
  return remember(files, source, () => new ItemReader(source));
}

export interface FieldSyntax extends Attributed {
  /** A tuple's fields have their numbers. */
  readonly name: string;
  readonly type: Syntax;
}

/** Of a struct, a union or an enum's variant. */
export function fieldsOf(declaration: Syntax): FieldSyntax[] {
  return withAttributes(declaration.field("body")?.parts ?? []).map((written, index) => {
    const { node } = written;
    const type = node.type === "field_declaration" ? node.field("type") : undefined;
    return { ...written, name: type ? nameOf(node.field("name")) : `${index}`, type: type ?? node };
  });
}

export function variantsOf({ kind, node }: Item): Attributed[] {
  return kind === "enum" ? withAttributes(node.field("body")?.parts ?? []) : [];
}

export function variantOf(item: Item, name: string | undefined): Syntax | undefined {
  return variantsOf(item).find(({ node }) => nameOf(node.field("name")) === name)?.node;
}

/** Its type and constant parameters, after those of its `impl`. */
export function genericsOf({ node, owner }: Item): Syntax[] {
  const own = node.field("type_parameters")?.parts.filter(({ type }) => /^(?:type|const)_parameter$/.test(type)) ?? [];
  return owner ? [...genericsOf(owner), ...own] : own;
}

/** With `self`, if it has one. */
export function parametersOf({ node }: Item): Syntax[] {
  return withAttributes(node.field("parameters")?.parts ?? []).map((parameter) => parameter.node);
}

export function takesSelf(item: Item): boolean {
  const [first] = parametersOf(item);
  return first?.type === "self_parameter" || first?.field("pattern")?.type === "self";
}
