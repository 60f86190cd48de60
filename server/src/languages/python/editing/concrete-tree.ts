// A Python file's concrete syntax, as plain data. The audit reads this and not the lowered code, because it has to
// account for every token, those of comprehensions, decorators and f-strings too.
import type { Node } from "web-tree-sitter";
import { addTo, remember } from "../../../base/collections";
import { type Place, type SourceFile, textAt } from "../../../base/source";
import { withFileTree } from "../../parsing/file-tree";
import { pythonGrammar } from "../grammar";

export interface Syntax extends Place {
  /** tree-sitter's name for the node, and for its role in its parent. */
  readonly type: string;
  readonly field: string | null;
  readonly parent: Syntax | undefined;
  readonly children: Syntax[];
}

export function childAt(node: Syntax | undefined, field: string): Syntax | undefined {
  return node?.children.find((child) => child.field === field);
}

export function textOf(node: Syntax | undefined): string {
  return node ? textAt(node) : "";
}

export function enclosing(node: Syntax, types: RegExp): Syntax | undefined {
  let parent = node.parent;
  while (parent && !types.test(parent.type)) parent = parent.parent;
  return parent;
}

const scopes = /^(?:function_definition|lambda|\w+_comprehension|generator_expression)$/;
const patterns =
  /^(?:pattern_list|tuple_pattern|list_pattern|list_splat_pattern|dictionary_splat_pattern|typed_parameter)$/;

/** Whether the identifier is given a value there. */
export function isTarget(node: Syntax): boolean {
  const { parent, field } = node;
  if (!parent) return false;
  if (patterns.test(parent.type)) return field !== "type";
  if (/^(?:parameters|lambda_parameters|as_pattern_target)$/.test(parent.type)) return true;
  if (field === "name") return parent.type !== "keyword_argument" && parent.type !== "aliased_import";
  return field === "left" && /^(?:assignment|for_statement|for_in_clause)$/.test(parent.type);
}

export class ConcreteFile {
  readonly root: Syntax;
  /** The dotted name that each imported name stands for. */
  readonly imports: Map<string, string> = new Map();
  /** The modules that are imported with `*`. */
  readonly starred: string[] = [];
  private readonly identifiers: Map<string, Syntax[]> = new Map();

  constructor(readonly source: SourceFile) {
    this.root = withFileTree(pythonGrammar, source, (root) => this.copy(root));
  }

  /** Every identifier with that spelling, those after a dot too. */
  named(name: string): readonly Syntax[] {
    return this.identifiers.get(name) ?? [];
  }

  /** The function or comprehension whose variable the name is at that node, or else the module. */
  scopeOf(node: Syntax, name: string): Syntax {
    for (let scope = this.scopeAround(node); scope; scope = this.scopeAround(scope)) {
      const own = this.named(name).filter((each) => this.scopeAround(each) === scope);
      const isOuter = own.some(
        ({ parent }) => parent?.type === "global_statement" || parent?.type === "nonlocal_statement",
      );
      if (!isOuter && own.some(isTarget)) return scope;
    }
    return this.root;
  }

  /** The dotted name of something from a library, through the file's imports. A name that is not imported stays. */
  qualifiedName(node: Syntax | undefined): string {
    if (node?.type === "attribute")
      return `${this.qualifiedName(childAt(node, "object"))}.${textOf(childAt(node, "attribute"))}`;
    return node?.type === "identifier" ? (this.imports.get(textOf(node)) ?? textOf(node)) : "";
  }

  /** A function's own name belongs to the scope around it. */
  private scopeAround(node: Syntax): Syntax | undefined {
    const isOwnName = node.field === "name" && node.parent?.type === "function_definition";
    return enclosing(isOwnName ? (node.parent ?? node) : node, scopes);
  }

  private copy(root: Node): Syntax {
    const cursor = root.walk();
    const at = (parent: Syntax | undefined): Syntax => {
      const { nodeType: type, currentFieldName: field, startIndex: start, endIndex: end } = cursor;
      return { source: this.source, start, end, type, field, parent, children: [] };
    };
    const top = at(undefined);
    const imports: Syntax[] = [];
    // The walk keeps no stack of its own, as a long chain of operators nests deeply.
    for (let parent: Syntax | undefined = cursor.gotoFirstChild() ? top : undefined; parent;) {
      const node = at(parent);
      if (cursor.nodeIsNamed && node.type !== "comment") parent.children.push(node);
      if (node.type === "identifier") addTo(this.identifiers, textAt(node), node);
      else if (/^import_(?:from_)?statement$/.test(node.type)) imports.push(node);
      if (cursor.gotoFirstChild()) parent = node;
      else while (parent && !cursor.gotoNextSibling() && cursor.gotoParent()) parent = parent.parent;
    }
    cursor.delete();
    for (const statement of imports) this.readImport(statement);
    return top;
  }

  private readImport(statement: Syntax): void {
    const module = childAt(statement, "module_name");
    if (statement.children.some(({ type }) => type === "wildcard_import")) this.starred.push(textOf(module));
    for (const item of statement.children.filter(({ field }) => field === "name")) {
      const [name, alias] = [textOf(childAt(item, "name") ?? item), childAt(item, "alias")];
      if (module || alias) this.imports.set(alias ? textOf(alias) : name, module ? `${textOf(module)}.${name}` : name);
    }
  }
}

const files: WeakMap<SourceFile, ConcreteFile> = new WeakMap();

export function concreteFile(source: SourceFile): ConcreteFile {
  return remember(files, source, () => new ConcreteFile(source));
}

/** The smallest node that covers the place. */
export function syntaxAt({ source, start, end }: Place): Syntax {
  let node = concreteFile(source).root;
  for (
    let inner: Syntax | undefined = node;
    inner;
    inner = node.children.find((each) => each.start <= start && end <= each.end)
  ) {
    node = inner;
  }
  return node;
}
