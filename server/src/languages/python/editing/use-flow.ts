// Follows a dtype or a ctypes structure, its arrays and its size through all the Python of a workspace, by name and
// without regard to order. Each step is either of a kind that `use-steps.ts` knows, or a hazard.
import { remember } from "../../../base/collections";
import { extensionOf, nameOf } from "../../../base/paths";
import type { Place, SourceFile } from "../../../base/source";
import type { Hazard } from "../../../model/finding";
import type { RecordType } from "../../../model/types";
import type { EditingWorkspace } from "../../struct-editing";
import { areLinked } from "../imports";
import { childAt, type ConcreteFile, concreteFile, enclosing, isTarget, type Syntax, textOf } from "./concrete-tree";

export interface Value {
  /**
   * `own` is the type itself, and `type` one that holds it. `data` is an array or instance of either, and `bytes` is
   * that data without its type. `buffer` holds it on the device. `opencl` is a program or kernel, whose calls may take any of them.
   */
  readonly kind: "own" | "type" | "data" | "bytes" | "buffer" | "size" | "opencl";
  /** The tuples and lists around it, outermost first: its position in each, or `any`. */
  readonly wraps: readonly (number | "any")[];
}

const subjects: Partial<Record<Value["kind"], string>> = {
  size: "the size of ",
  bytes: "a copy of the bytes of ",
  buffer: "a buffer of ",
};

export function plain(kind: Value["kind"]): Value {
  return { kind, wraps: [] };
}

export class UseFlow {
  readonly hazards: Hazard[] = [];
  /** They matter only if fields change their positions. */
  readonly positionalHazards: Hazard[] = [];
  /** The calls that make an instance of the structure itself. */
  readonly constructions: Set<Syntax> = new Set();
  /** The fields, of any struct, that hold it. */
  readonly holdingFields: Set<string> = new Set();
  /** Calls of the class go to an `__init__` of the project's own. */
  hasInitializer: boolean = false;
  private readonly values: Map<Syntax, Map<string, Value>> = new Map();
  private readonly kept: Set<string> = new Set();
  private readonly moves: (() => void)[] = [];
  private readonly steps: (() => void)[] = [];
  private readonly checks: (() => void)[] = [];

  constructor(
    readonly record: RecordType,
    private readonly workspace: EditingWorkspace,
    private readonly step: (flow: UseFlow, node: Syntax, value: Value) => void,
  ) {}

  get name(): string {
    return this.record.name === "" ? "the dtype" : `\`${this.record.name}\``;
  }

  run(): void {
    for (let next; (next = this.moves.pop() ?? this.steps.pop() ?? this.checks.pop());) next();
  }

  /** For a step that needs to know the other values around it, and may pass on more. */
  later(work: () => void): void {
    this.steps.push(work);
  }

  /** Runs once all values have arrived. */
  check(work: () => void): void {
    this.checks.push(work);
  }

  pass(node: Syntax | undefined, value: Value): void {
    if (!node) return;
    const values = remember(this.values, node, () => new Map<string, Value>());
    const key = JSON.stringify(value);
    if (values.has(key)) return;
    values.set(key, value);
    this.seedPrograms(concreteFile(node.source));
    this.moves.push(() => this.step(this, node, value));
  }

  has(node: Syntax | undefined, ...kinds: readonly Value["kind"][]): boolean {
    return [...((node && this.values.get(node)?.values()) ?? [])].some(({ kind }) => kinds.includes(kind));
  }

  /** `how` completes a clause, as "is passed to `f`" does. */
  lose({ kind }: Value, how: string, place: Place): void {
    if (kind !== "opencl")
      this.hazards.push({ reason: `${subjects[kind] ?? ""}${this.name} ${how}`, place: placeOf(place) });
  }

  /** Every use of the variable or attribute has the value. */
  keep(target: Syntax, value: Value): void {
    for (const use of this.usesOf(target, value)) this.pass(use, value);
  }

  /** The places that read a variable or an attribute, each given once for each value. */
  private usesOf(target: Syntax, value: Value): Syntax[] {
    const isAttribute = target.type === "attribute";
    const name = textOf(isAttribute ? childAt(target, "attribute") : target);
    const file = concreteFile(target.source);
    const scope = isAttribute ? file.root : file.scopeOf(target, name);
    const key = JSON.stringify([target.source.path, scope.start, scope.type, isAttribute, name, value]);
    if (this.kept.has(key)) return [];
    this.kept.add(key);
    return this.occurrences(target, value.kind === "own" || value.kind === "type").filter(
      (use) => !isTarget(use) && !isAssigned(use),
    );
  }

  /** All the places that name the same variable or attribute. A type's name is looked for in every file. */
  occurrences(target: Syntax, isEverywhere: boolean = false): Syntax[] {
    const isAttribute = target.type === "attribute";
    const name = textOf(isAttribute ? childAt(target, "attribute") : target);
    const home = concreteFile(target.source);
    const scope = isAttribute ? home.root : home.scopeOf(target, name);
    const isVariable = (file: ConcreteFile, node: Syntax, wanted: Syntax): boolean =>
      (node.field !== "attribute" && node.parent?.type !== "keyword_argument") || node.field === "value"
        ? file.scopeOf(node, name) === wanted
        : false;
    if (scope !== home.root) return home.named(name).filter((node) => isVariable(home, node, scope));

    const isInClass =
      enclosing(target.field === "name" ? (target.parent ?? target) : target, /^(?:class|function)_definition$/)
        ?.type === "class_definition";
    return this.filesWith(name, target.source, isEverywhere).flatMap((file) => {
      const variables = isAttribute ? [] : file.named(name).filter((node) => isVariable(file, node, file.root));
      const isImported =
        file === home ||
        file.imports.has(name) ||
        file.starred.length > 0 ||
        variables.some((node) => enclosing(node, /^import_/));
      const attributes = file
        .named(name)
        .flatMap((node) => (node.field === "attribute" && node.parent ? node.parent : []));
      const isOfModule = (node: Syntax): boolean => file !== home && childAt(node, "object")?.type !== "call";
      return [
        ...(isImported ? variables : []),
        ...attributes.filter((node) => isAttribute || isInClass || isOfModule(node)),
      ];
    });
  }

  /** The Python files that have the name and may see the file's own. */
  filesWith(name: string, home: SourceFile, isEverywhere: boolean = false): ConcreteFile[] {
    const others = this.workspace.filesMentioning(name).flatMap(({ path, source, problem }) => {
      const extension = extensionOf(path);
      if (path === home.path || !/^(?:py[wx]?|ipynb)$/.test(extension)) return [];
      if (source && /^pyw?$/.test(extension)) return isEverywhere || areLinked(source, home) ? source : [];
      const reason = problem?.reason ?? `\`${nameOf(path)}\` is not read`;
      const start = Math.max(0, source?.text.indexOf(name) ?? 0);
      if (isEverywhere)
        this.hazards.push({
          reason: `${reason}, and it may use \`${name}\``,
          place: { source: source ?? { path, text: "" }, start, end: start },
        });
      return [];
    });
    return [home, ...others].map(concreteFile);
  }

  isEditable({ path }: SourceFile): boolean {
    return (
      path === this.record.place.source.path ||
      this.workspace.filesMentioning(this.record.name).some((each) => each.path === path && each.isEditable)
    );
  }

  private seedPrograms(file: ConcreteFile): void {
    if (this.kept.has(file.source.path)) return;
    this.kept.add(file.source.path);
    for (const name of ["Program", "Kernel", "ElementwiseKernel", "ReductionKernel", "GenericScanKernel"]) {
      for (const node of file.named(name)) {
        const callee = node.field === "attribute" ? node.parent : node;
        if (callee?.field === "function" && file.qualifiedName(callee).startsWith("pyopencl."))
          this.pass(callee.parent, plain("opencl"));
      }
    }
  }
}

export function isAssigned(node: Syntax): boolean {
  return node.field === "left" && node.parent?.type === "assignment";
}

/** Without the tree that a node would keep alive. */
export function placeOf({ source, start, end }: Place): Place {
  return { source, start, end };
}

export function isType({ kind }: Value): boolean {
  return kind === "own" || kind === "type";
}

/** What iterating over it, or indexing it, gives. */
export function elementOf(value: Value): Value {
  return { ...value, wraps: value.wraps.slice(1) };
}
