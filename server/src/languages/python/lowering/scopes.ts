// Python's scopes. A name's meaning is known only when its whole function has been read, so each use starts out as a
// `symbol`, and `Scopes.resolve` turns it into a local, a global, `self`, or the path of an import or a definition.
import { addTo } from "../../../base/collections";
import type { Place } from "../../../base/source";
import type { Expression, Global, Local, Statement } from "../../../model/ir";
import { assign, symbol, unknownValue } from "../../parsing/ir-nodes";
import type { Assignment, Variable } from "../module";

export interface Binding {
  readonly variable: Local | Global;
  /** The dotted name of an import, which wins over assignments: `except ImportError: cl = None`. */
  imported?: string;
  /** The id of the function or class, while one definition is all that gives the name a value. */
  defined?: string;
  isSelf?: boolean;
  stores: number;
}

export interface Scope {
  readonly kind: "module" | "class" | "function" | "comprehension";
  readonly parent?: Scope;
  /** The start of the ids of what is defined in it. */
  readonly prefix: string;
  /** The body of the innermost function. */
  readonly body?: Place;
  readonly bindings: Map<string, Binding>;
  /** Named by `global` or `nonlocal`. */
  readonly outer: Map<string, "global" | "nonlocal">;
}

/** The names that `from library import *` may bring, of those that matter here. */
const starNames: Readonly<Record<string, RegExp>> = {
  ctypes: /^(?:c_\w+|\w*Structure|\w*Union|POINTER|sizeof)$/,
  numpy:
    /^(?:dtype|u?int(?:\d+|c|p)|float\d+|complex\d+|u?byte|u?short|single|double|(?:as)?array|zeros|ones|empty|full|arange)(?:_like)?$/,
  "pyopencl.cltypes": /^(?:make_)?u?(?:char|short|int|long|half|float|double)\d*$/,
  "pyopencl.tools": /^(?:match_dtype_to_c_struct|get_or_register_dtype)$/,
  pyopencl: /^(?:Program|Kernel|Buffer|LocalMemory|mem_flags|enqueue_\w+)$/,
};

/** A function does not see the names of the class around it. */
function homeOf(name: string, from: Scope): Scope | undefined {
  let isOwn = true;
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const isSkipped = scope.kind !== "module" && from.outer.get(name) === "global";
    if (!isSkipped && (isOwn || scope.kind !== "class") && scope.bindings.has(name)) return scope;
    isOwn &&= scope.kind === "comprehension";
  }
  return undefined;
}

/** Methods are traced on their own, without the locals of a function around their class. */
function isInClassWithin(from: Scope, home: Scope): boolean {
  let isInFunction = false;
  for (let scope: Scope | undefined = from; scope && scope !== home; scope = scope.parent) {
    if (scope.kind === "class" && isInFunction) return true;
    isInFunction ||= scope.kind === "function";
  }
  return false;
}

export function variableIn(expression: Expression): Variable | undefined {
  if (expression.kind === "local") return expression.local;
  return expression.kind === "global" ? expression.global : undefined;
}

function reference(variable: Variable, place: Place): Expression {
  return "id" in variable ? { kind: "global", global: variable, place } : { kind: "local", local: variable, place };
}

export class Scopes {
  readonly top: Scope;
  current: Scope;
  readonly starImports: string[] = [];
  readonly assignments: Map<Variable, Assignment[]> = new Map();
  readonly enclosingBodies: Map<Expression, Place> = new Map();
  private readonly uses: { readonly use: Expression; readonly name: string; readonly scope: Scope }[] = [];
  private readonly changes: { readonly use: Expression; readonly assignment: Assignment }[] = [];
  private readonly definitions: { binding: Binding; id: string; place: Place; statements: Statement[] }[] = [];

  constructor(prefix: string) {
    this.top = this.current = { kind: "module", prefix, bindings: new Map(), outer: new Map() };
  }

  within<Result>(kind: Scope["kind"], prefix: string, body: Place | undefined, lower: () => Result): Result {
    const parent = this.current;
    this.current = { kind, parent, prefix, body: body ?? parent.body, bindings: new Map(), outer: new Map() };
    const result = lower();
    this.current = parent;
    return result;
  }

  use(name: string, place: Place): Expression {
    const use = symbol(name, place);
    this.uses.push({ use, name, scope: this.current });
    if (this.current.body) this.enclosingBodies.set(use, this.current.body);
    return use;
  }

  /** The binding that a store to the name goes to. */
  bind(name: string, place: Place, local: Local = { name, place }): Binding {
    const declared = this.current.outer.get(name);
    const outer = declared === "nonlocal" ? homeOf(name, this.current) : undefined;
    const { bindings, kind, prefix } = declared ? (outer ?? this.top) : this.current;
    const isGlobal = kind === "module" || kind === "class";
    const binding = bindings.get(name) ?? {
      variable: isGlobal ? { id: prefix + name, name, place } : local,
      stores: 0,
    };
    bindings.set(name, binding);
    binding.stores++;
    binding.defined = undefined;
    return binding;
  }

  /** Binds the name to a function or class. The statement stores it, if the name also has other values. */
  define(name: string, id: string, place: Place): Statement {
    const binding = this.bind(name, place);
    if (binding.stores === 1) binding.defined = id;
    const statements: Statement[] = [];
    this.definitions.push({ binding, id, place, statements });
    this.noteChange(this.use(name, place), { place, block: statements });
    return { kind: "block", statements, place };
  }

  noteChange(use: Expression, assignment: Assignment): void {
    this.changes.push({ use, assignment });
  }

  resolve(): void {
    for (const { use, name, scope } of this.uses) Object.assign(use, this.meaningOf(name, scope, use.place));
    for (const { use, assignment } of this.changes) {
      const variable = variableIn(use);
      if (variable) addTo(this.assignments, variable, assignment);
    }
    for (const { binding, id, place, statements } of this.definitions) {
      if (!binding.defined) statements.push(assign(reference(binding.variable, place), symbol(id, place), place));
    }
  }

  private meaningOf(name: string, scope: Scope, place: Place): Expression {
    const home = homeOf(name, scope);
    const binding = home?.bindings.get(name);
    if (!home || !binding) {
      const library = this.starImports.findLast(
        (from) => Object.hasOwn(starNames, from) && starNames[from]?.test(name),
      );
      return symbol(library ? `${library}.${name}` : name, place);
    }
    const path = binding.imported ?? binding.defined;
    if (path !== undefined) return symbol(path, place);
    if (home.kind === "function" && isInClassWithin(scope, home)) {
      return unknownValue(`\`${name}\` belongs to the function around the class`, place);
    }
    return binding.isSelf && binding.stores === 1 ? { kind: "self", place } : reference(binding.variable, place);
  }
}
