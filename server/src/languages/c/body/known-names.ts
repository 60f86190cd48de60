// Which names are types and which are values, for the parser of bodies.
import { asVector } from "../../../model/vectors";
import type { Scope, Unit } from "../unit";
import type { Scanner } from "./scanner";

export type Meaning = "type" | "value" | undefined;

/** Tells types from values before a body is parsed, when its scopes are not yet known: the last declaration wins. */
export class KnownNames {
  private readonly meanings: Map<string, Meaning> = new Map();

  constructor(
    private readonly scanner: Scanner,
    private readonly unit: Unit,
    private readonly scope: Scope,
  ) {}

  declare(index: number, meaning: Meaning): void {
    if (this.scanner.isName(index)) this.meanings.set(this.scanner.text(index), meaning);
  }

  meaningOf(start: number, end: number): Meaning {
    if (end > start + 1) return this.unit.readType(this.scanner.tokens.slice(start, end), this.scope) && "type";
    const name = this.scanner.text(start);
    if (!this.meanings.has(name)) this.meanings.set(name, this.lookUp(name));
    return this.meanings.get(name);
  }

  isVector(start: number, end: number): boolean {
    return asVector(this.unit.readType(this.scanner.tokens.slice(start, end), this.scope)) !== undefined;
  }

  private lookUp(name: string): Meaning {
    if (name === "bool" && this.unit.language !== "c") return "type";
    const kind = this.unit.lookup(name, this.scope)?.kind;
    if (kind === "type") return "type";
    return kind === "variable" || kind === "field" || kind === "enumerator" ? "value" : undefined;
  }
}
