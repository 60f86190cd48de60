// Copies of an operand with something changed. Each field is written out, so that all copies have one shape: V8 gives
// each result of `{ ...operand, cell }` a shape of its own, which slows all the code that reads it.
import type { Place } from "../base/source";
import type { Type } from "../model/types";
import type { Cell } from "./cell";
import type { Operand, Provenance } from "./library";

function copy(
  { value, wasReadFrom, name, key, items }: Operand,
  type: Type | undefined,
  cell: Cell | undefined,
  place: Place | undefined,
  provenance: Provenance | undefined,
): Operand {
  return { value, type, cell, wasReadFrom, place, name, key, items, provenance };
}

export function withType(operand: Operand, type: Type | undefined): Operand {
  return type === operand.type ? operand : copy(operand, type, operand.cell, operand.place, operand.provenance);
}

export function withCell(operand: Operand, cell: Cell | undefined): Operand {
  return cell === operand.cell ? operand : copy(operand, operand.type, cell, operand.place, operand.provenance);
}

export function withPlace(operand: Operand, place: Place | undefined): Operand {
  return copy(operand, operand.type, operand.cell, place, operand.provenance);
}

export function withProvenance(operand: Operand, provenance: Provenance | undefined): Operand {
  return copy(operand, operand.type, operand.cell, operand.place, provenance);
}
