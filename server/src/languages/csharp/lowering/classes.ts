// Lowers C#'s namespaces and types, and so a whole file. Statements at the top level are a method of `Program`.
import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../../../base/source";
import { unknown } from "../../../base/unknown";
import type { Expression } from "../../../model/ir";
import type { SourceSearch } from "../../language";
import { fileScope, namesIn } from "../../linking/lowered-file";
import { type FileGrammar, partsOf, withFileTree } from "../../parsing/file-tree";
import { assign, binary, block, constant, symbol } from "../../parsing/ir-nodes";
import { compiledText, projectSymbols } from "../directives";
import type { CSharpClass, CSharpFile, Using } from "../file";
import { csharpLexicon } from "../lexicon";
import { modelledNamespace } from "../library-types";
import { MemberLowering, OpenCSharpClass } from "./members";
import { hasToken, partOf } from "./types";

const grammar: FileGrammar = {
  grammar: () => require.resolve("tree-sitter-wasm/c_sharp/tree-sitter-c_sharp.wasm"),
  lexicon: csharpLexicon,
  tableOpener: "{",
};

const files: WeakMap<SourceFile, { readonly projects: string; readonly file: CSharpFile }> = new WeakMap();
const hasConditions = /^[^\S\r\n]*#\s*if\b/m;

/** It depends on the file's text alone, unless that has an `#if`. */
export function lowerCSharp(source: SourceFile, search: Pick<SourceSearch, "projectFilesOf">): CSharpFile {
  const known = files.get(source);
  if (known?.projects === "none needed") return known.file;
  const found = hasConditions.test(source.text) ? search.projectFilesOf(source.path) : undefined;
  const projects = found?.map(({ text }) => text).join() ?? "none needed";
  if (known?.projects === projects) return known.file;
  const lower = (keepsRivals: boolean): CSharpFile | undefined => {
    const { text, doubtful } = compiledText(source, projectSymbols(found ?? []), keepsRivals);
    return withFileTree(grammar, { path: source.path, text }, (root) =>
      keepsRivals && doubtful.length > 0 && root.hasError ? undefined : new FileLowering(source, doubtful).lower(root),
    );
  };
  const file = (lower(true) ?? lower(false)) as CSharpFile;
  files.set(source, { projects, file });
  return file;
}

class FileLowering extends MemberLowering {
  protected scope: string = fileScope(this.source);
  private readonly classes: Map<string, OpenCSharpClass> = new Map();
  private readonly usings: Using[] = [];

  lower(root: Node): CSharpFile {
    const statements = partsOf(root)
      .flatMap((part) => (/^(?:global_statement|ERROR)$/.test(part.type) ? partsOf(part) : []))
      .filter(({ type }) => /_statement$|_expression$|^block$/.test(type));
    if (statements[0]) {
      const place = { ...this.placeOf(statements[0]), end: statements[0].startIndex };
      const declared = this.open("Program", "class", root, place, []);
      const body = this.inClass(declared, () => this.inScope(() => block(this.statements(statements), place)));
      declared.define({ name: "<main>", place, parameters: [], role: "static" }, body);
    }
    this.lowerDeclarations(partsOf(root));
    const { source, classes, usings } = this;
    return { source, classes, usings, definitions: [...classes.values()].flatMap(({ definitions }) => definitions) };
  }

  private lowerDeclarations(nodes: readonly Node[]): void {
    const outer = this.scope;
    for (const node of nodes) {
      if (node.type === "using_directive") this.lowerUsing(node);
      else if (node.type === "ERROR") this.deeper(node, () => this.lowerDeclarations(partsOf(node)));
      else if (node.type.endsWith("namespace_declaration")) {
        const [around, body] = [this.scope, node.childForFieldName("body")];
        this.scope += `${this.dottedNameOf(node.childForFieldName("name"))}.`;
        this.deeper(node, () => this.lowerDeclarations(partsOf(body)));
        if (body) this.scope = around;
      } else this.lowerType(node);
    }
    this.scope = outer;
  }

  private lowerUsing(node: Node): void {
    const alias = node.childForFieldName("name");
    this.usings.push({
      target: this.typeOf(partsOf(node).at(-1)),
      alias: alias ? this.nameOf(alias) : undefined,
      isStatic: hasToken(node, "static"),
      isGlobal: hasToken(node, "global"),
    });
  }

  private open(
    name: string,
    keyword: CSharpClass["keyword"],
    node: Node,
    place: CSharpClass["place"],
    typeParameters: string[],
  ): OpenCSharpClass {
    const written = partsOf(partOf(node, "base_list")).filter(({ type }) => type !== "argument_list");
    const bases = written.map((base) => this.typeOf(base.childForFieldName("type") ?? base));
    // A generic class may have a namesake, and a partial one another part in the same file.
    let id = this.scope + name;
    while (this.classes.has(id)) id += `#${this.classes.size}`;
    const declarationPlace = this.placeOf(node);
    const keywordNode = node.children.find(({ type }) => type === keyword);
    const body = node.childForFieldName("body") ?? partOf(node, "parameter_list");
    const declared = new OpenCSharpClass(id, name, this.scope, bases, this.owner?.id, {
      ...{ keyword, typeParameters, place, declarationPlace },
      isPartial: hasToken(node, "partial") || node.type === "compilation_unit",
      attributes: this.attributesOf(node),
      keywordPlace: keywordNode ? this.placeOf(keywordNode) : place,
      bodyPlace: body ? this.placeOf(body) : place,
    });
    this.classes.set(id, declared);
    return declared;
  }

  private inClass<Result>(declared: OpenCSharpClass, lower: () => Result): Result {
    const { owner, scope } = this;
    [this.owner, this.scope] = [declared, `${declared.id}.`];
    const result = lower();
    [this.owner, this.scope] = [owner, scope];
    return result;
  }

  protected lowerType(node: Node): void {
    const written = /^(class|struct|interface|enum|record|delegate)_declaration$/.exec(node.type)?.[1];
    const name = written && node.childForFieldName("name");
    if (!name || modelledNamespace.test(namesIn(this.scope.slice(0, -1)).join("."))) return;
    const keyword =
      written === "record" ? (hasToken(node, "struct") ? "struct" : "class") : (written as CSharpClass["keyword"]);
    const place = this.placeOf(name);
    const namesake = this.classes.get(this.scope + this.nameOf(name));
    const declared = this.open(this.nameOf(name), keyword, node, place, this.typeParametersOf(node));
    // Each branch of an `#if` may declare it in its own way.
    const doubt = namesake && !declared.isPartial ? this.doubtAbout(place, namesake.place.start) : undefined;
    if (namesake && doubt) namesake.problem = declared.problem = doubt;
    const around = this.doubtful.findLast(({ start, end }) => start <= place.start && place.start < end)?.start ?? -1;
    for (const { name, place } of declared.attributes)
      if (name === "StructLayout") declared.problem ??= this.doubtAbout(place, around);
    const broken = partsOf(node.childForFieldName("body")).find(
      (part) => part.hasError && !part.childForFieldName("body"),
    );
    if (broken || node.childForFieldName("body")?.lastChild?.isMissing)
      declared.problem ??= unknown("its declaration has a syntax error", this.placeOf(broken ?? name));
    this.inClass(declared, () =>
      this.deeper(node, () =>
        keyword === "enum"
          ? this.lowerEnum(declared, node)
          : keyword !== "delegate" && this.lowerMembers(declared, node),
      ),
    );
    declared.close();
  }

  private lowerEnum(declared: OpenCSharpClass, node: Node): void {
    let previous: Expression | undefined;
    let steps = 0;
    for (const enumerator of partsOf(node.childForFieldName("body"))) {
      const written = enumerator.childForFieldName("name");
      if (!written) continue;
      const [name, place] = [this.nameOf(written), this.placeOf(written)];
      const own = this.optionalField(enumerator, "value");
      const right = constant(steps, place);
      const value: Expression = own ?? (previous ? binary("+", previous, right, place) : right);
      declared.startUp.push(assign(declared.addStatic(name, declared.type, place), value, place));
      declared.constants.set(name, value);
      [previous, steps] = own ? [symbol(name, place), 1] : [previous, steps + 1];
    }
  }
}
