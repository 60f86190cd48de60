// A shared header's bodies are expanded and typed with each unit's own macros and names. Work on them is kept with
// all that it asked of its unit, and holds for any other unit that gives the same answers.
import type { Trace } from "./preprocess/journal";
import { sameMacro, type Macro } from "./preprocess/macro";
import type { Macros } from "./preprocess/macro-table";
import type { UnitState } from "./stretch";
import type { Entity, FunctionDeclaration, Scope, Unit } from "./unit";

/** A unit's macros where a stretch begins. Undefined if the unit does not have that stretch. */
export type MacrosBefore = (stretch: object) => Macros | undefined;

export class Questions {
  /** By stretch. What the stretch itself defines is the same in every unit, so its beginning settles the rest. */
  private readonly expanded: Map<object, Map<string, Macro | undefined>> = new Map();
  private readonly overloads: Map<string, readonly [string, Scope, readonly FunctionDeclaration[]]> = new Map();
  macros: Trace<Macro> | undefined = undefined;
  symbols: Trace<Entity> | undefined = undefined;
  missing: readonly string[] = [];

  noteOverloads(name: string, scope: Scope, found: readonly FunctionDeclaration[]): void {
    this.overloads.set(`${scope.path} ${name}`, [name, scope, found]);
  }

  /** The same macros, noting which are read. */
  watch(macros: Macros, stretch: object, before: Macros): Macros {
    const read = this.expanded.get(stretch) ?? new Map<string, Macro | undefined>();
    return {
      changes: macros.changes,
      set: (name, macro) => macros.set(name, macro),
      get: (name) => {
        if (!read.has(name)) this.expanded.set(stretch, read.set(name, before.get(name)));
        return macros.get(name);
      },
    };
  }

  areAnsweredAlike(unit: Unit, { macros, symbols }: UnitState, macrosBefore: MacrosBefore): boolean {
    if (!this.macros || !this.symbols || !macros.agreesWith(this.macros) || !symbols.agreesWith(this.symbols)) {
      return false;
    }
    for (const [stretch, read] of this.expanded) {
      const before = macrosBefore(stretch);
      for (const [name, macro] of read) if (!before || !sameMacro(before.get(name), macro)) return false;
    }
    return [...this.overloads.values()].every(([name, scope, found]) => {
      const now = unit.overloads(name, scope);
      return now.length === found.length && now.every((declaration, index) => declaration === found[index]);
    });
  }
}
