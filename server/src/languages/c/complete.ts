// A type's name is looked up only when its bytes are needed, as C does with a struct that is declared ahead.
import type { Place } from "../../base/source";
import { isUnknown, unknown, type Unknown } from "../../base/unknown";
import type { IncompleteType, Type } from "../../model/types";
import { lookUp, nameText, type Name } from "./names";
import type { Reading } from "./reading";
import { instantiate, isInstanceReference } from "./templates";
import type { Scope } from "./unit";

export interface Reference extends IncompleteType {
  readonly written: Name;
  readonly scope: Scope;
}

export function referenceTo(written: Name, scope: Scope, isTag: boolean): IncompleteType {
  const reference: Reference = {
    kind: "incomplete",
    name: nameText(written),
    within: scope.path,
    isTag,
    written,
    scope,
  };
  return reference;
}

export function isReference(type: Type): type is Reference {
  return "written" in type;
}

const referencesBehind: WeakMap<Unknown, IncompleteType> = new WeakMap();

function remembering(reference: IncompleteType, { reason, place, missing }: Unknown): Unknown {
  const type = unknown(reason, place, missing);
  referencesBehind.set(type, reference);
  return type;
}

/** The name that could not be completed, if that is why the type is unknown. */
export function referenceBehind(type: Unknown): IncompleteType | undefined {
  return referencesBehind.get(type);
}

/** The tokens between the angle brackets of a template that nothing defines. */
export function writtenArgumentsOf(type: IncompleteType): Name["parts"][number]["args"] {
  return isReference(type) ? type.written.parts.at(-1)?.args : undefined;
}

/** What a name means now, without instantiating anything. It stays as it is if nothing defines it. */
export function resolve(reading: Reading, type: Type): Type {
  if (!isReference(type)) return type;
  const { written, scope, isTag } = type;
  // Sloppy C and a C++ header that is read as C both mix up tags and typedef names.
  const entity = lookUp(reading, written, scope, isTag) ?? lookUp(reading, written, scope, !isTag);
  if (entity?.kind !== "type") return type;
  return leadsBackTo(entity.type, type) ? type : entity.type;
}

/** `typedef struct S S;` gives the name `S` a meaning, but is no definition of the struct. */
function leadsBackTo(found: Type, reference: Reference): boolean {
  while (found.kind === "alias") found = found.target;
  return found.kind === "incomplete" && reference.isTag && found.name === reference.name;
}

/** The type with a size, or Unknown. Pointees are left as they are. */
export function complete(reading: Reading, type: Type, place?: Place): Type {
  const wrappers: Type[] = [];
  let inner = type;
  while (inner.kind === "alias" || inner.kind === "array") {
    wrappers.push(inner);
    inner = inner.kind === "alias" ? inner.target : inner.element;
  }
  let completed = completeInnermost(reading, inner, place);
  if (completed === inner) return type;
  for (const wrapper of wrappers.reverse()) {
    if (wrapper.kind === "alias") completed = { ...wrapper, target: completed };
    else if (wrapper.kind === "array") completed = { ...wrapper, element: completed };
  }
  return completed;
}

function completeInnermost(reading: Reading, type: Type, place: Place | undefined): Type {
  if (type.kind === "record" && reading.openRecords.has(type)) {
    return unknown(`\`${type.name}\` contains itself`, place ?? type.place);
  }
  if (type.kind !== "incomplete") return type;
  const where = (isReference(type) ? type.written.place : undefined) ?? place;
  const resolved = isInstanceReference(type) ? instantiate(reading, type) : resolve(reading, type);
  if (resolved === type) return remembering(type, reading.notDefined("type", type.name, where));
  if (isUnknown(resolved)) return isInstanceReference(type) ? remembering(type, resolved) : resolved;
  return where ? reading.nested(where, () => complete(reading, resolved, where)) : complete(reading, resolved);
}
