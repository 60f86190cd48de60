// Finds the class that a name means in a scope: in the classes and namespaces around it, or through a `using`. Any file
// may declare any class, so the index tells which ones to look in.
import { best, groupBy, remember } from "../../base/collections";
import { LimitError } from "../../base/limit-error";
import { commonDepth } from "../../base/nearness";
import { folderOf, isWithin } from "../../base/paths";
import type { SourceFile } from "../../base/source";
import type { IncompleteType } from "../../model/types";
import type { SourceSearch } from "../language";
import { classType, namesIn, pathIn } from "../linking/lowered-file";
import type { CSharpClass, CSharpFile, Method, Using } from "./file";
import { lowerCSharp } from "./lowering/classes";

/** Remembers a function's answers, for as long as they hold. */
export type Cache = <Answer>(find: (key: string) => Answer) => (key: string) => Answer;

export const cacheOfOneQuestion: Cache = <Answer>(find: (key: string) => Answer) => {
  const answers = new Map<string, Answer>();
  return (key) => remember(answers, key, () => find(key));
};

function qualifiedName({ id }: CSharpClass): string {
  return namesIn(id).join(".");
}

const classIndexes: WeakMap<CSharpFile, ReadonlyMap<string, readonly CSharpClass[]>> = new WeakMap();

function classesByName(file: CSharpFile): ReadonlyMap<string, readonly CSharpClass[]> {
  return remember(classIndexes, file, () => groupBy(file.classes.values(), ({ type }) => [type.name]));
}

export class Names {
  readonly usingsIn: (path: string) => readonly Using[];
  readonly extensionsNamed: (name: string) => readonly Method[];
  private readonly classesNamed: (name: string) => readonly CSharpClass[];
  private readonly found: (key: string) => CSharpClass | undefined;

  constructor(
    readonly sources: SourceSearch,
    readonly cache: Cache,
  ) {
    this.classesNamed = cache((name) =>
      this.filesWith(
        name,
        `\\b(?:class|struct|interface|enum|record|delegate\\s+\\S+)(?:\\s|/\\*[^*]*\\*/)+@?NAME\\b`,
      ).flatMap((file) => classesByName(file).get(name) ?? []),
    );
    this.extensionsNamed = cache((name) =>
      this.filesWith(name, "\\bNAME\\s*(?:<[^()]*>\\s*)?\\(\\s*(?:\\[[^\\]]*\\]\\s*|ref\\s+|in\\s+)*this\\b")
        .flatMap(({ definitions }): readonly Method[] => definitions)
        .filter((method) => method.isExtension && method.name === name),
    );
    const withGlobalUsings = cache((word) => this.filesWith(word, "\\bNAME\\s+using\\b"));
    this.usingsIn = cache((path) => {
      const project = sources.projectFilesOf(path)[0];
      const others = withGlobalUsings("global").filter(
        ({ source }) => source.path !== path && (!project || isWithin(folderOf(project.path), source.path)),
      );
      const inProject = [...(project?.text.matchAll(/<Using\s+Include="([\w.]+)"\s*\/>/g) ?? [])].map(
        ([, name = ""]): Using => ({ target: classType(name, ""), isStatic: false, isGlobal: true }),
      );
      const shared = others.flatMap(({ usings }) => usings.filter(({ isGlobal }) => isGlobal));
      return [...(this.fileOf(sources.source(path))?.usings ?? []), ...shared, ...inProject];
    });
    this.found = cache((key) => {
      const [name = "", arity = "", scope = ""] = key.split("\n");
      return this.search(name, arity === "" ? undefined : Number(arity), scope);
    });
  }

  /** Undefined for one that passes a limit, which is reported where its code is needed. */
  fileOf(source: SourceFile | undefined): CSharpFile | undefined {
    try {
      return source && lowerCSharp(source, this.sources);
    } catch (error) {
      if (error instanceof LimitError) return undefined;
      throw error;
    }
  }

  /** Those that have the identifier and that the pattern, with `NAME` for it, does not rule out. */
  private filesWith(name: string, pattern: string): CSharpFile[] {
    const sources = this.sources.sourcesWithIdentifier(name);
    const mayHave = sources.length > 0 && new RegExp(pattern.replace("NAME", name.replace(/\W/g, ".")));
    return sources.flatMap((source) => (mayHave && mayHave.test(source.text) && this.fileOf(source)) || []);
  }

  /** Without an arity, any will do. */
  classNamed(name: string, arity: number | undefined, scope: string): CSharpClass | undefined {
    return this.found(`${name}\n${arity ?? ""}\n${scope}`);
  }

  classOf({ name, args, within }: IncompleteType): CSharpClass | undefined {
    return this.classNamed(name, args?.length ?? 0, within);
  }

  /** All the parts of a partial class, itself included. */
  partsOf(declared: CSharpClass): CSharpClass[] {
    if (!declared.isPartial) return [declared];
    const projectOf = ({ source }: CSharpClass): SourceFile | undefined => this.sources.projectFilesOf(source.path)[0];
    return this.classesNamed(declared.type.name).filter(
      (one) =>
        qualifiedName(one) === qualifiedName(declared) &&
        one.typeParameters.length === declared.typeParameters.length &&
        projectOf(one) === projectOf(declared),
    );
  }

  /** What a dotted name may be short for, innermost first. */
  prefixesIn(scope: string): string[] {
    const around = namesIn(scope).filter(Boolean);
    const used = this.usingsIn(pathIn(scope) ?? "").flatMap(({ target, alias }) =>
      alias === undefined && target.kind === "incomplete" ? target.name : [],
    );
    return [...around.map((_, index) => around.slice(0, around.length - index).join(".")), "", ...used];
  }

  /** The `using`s that give the name a meaning. There are several if it depends on the build. */
  aliasesNamed(name: string, scope: string): Using[] {
    return this.usingsIn(pathIn(scope) ?? "").filter(({ alias }) => alias === name);
  }

  /** With an alias at its start replaced. */
  expanded(name: string, scope: string): string {
    const [first = ""] = name.split(".", 1);
    const target = this.aliasesNamed(first, scope)[0]?.target;
    return target?.kind === "incomplete" ? target.name + name.slice(first.length) : name;
  }

  private search(written: string, arity: number | undefined, scope: string): CSharpClass | undefined {
    const name = this.expanded(written, scope);
    const candidates = this.classesNamed(name.slice(name.lastIndexOf(".") + 1)).filter(
      ({ typeParameters }) => (arity ?? typeParameters.length) === typeParameters.length,
    );
    for (const prefix of candidates.length > 0 ? this.prefixesIn(scope) : []) {
      const matching = candidates.filter((one) => qualifiedName(one) === (prefix ? `${prefix}.${name}` : name));
      const [nearest] = best(matching, ({ source }) => commonDepth(source.path, pathIn(scope) ?? ""));
      // One part stands for all, and for a struct it is the one with the fields.
      if (nearest) return best(this.partsOf(nearest), ({ stored }) => stored.length)[0];
    }
    return undefined;
  }
}
