// Whether `x.name` may be a member of a given class, going by how `x` is declared. Names such as `size` and `run` are
// common, and each function that a search keeps is parsed and run. Where the declaration is not found, it may be.
import { addTo, remember } from "../../../base/collections";
import { withoutAliases, type Field, type RecordType, type TemplateArgument, type Type } from "../../../model/types";
import { memberOf } from "../body/members";
import { settle } from "../lower/types";
import { instanceOf } from "../templates";
import type { Declarations } from "../unit";
import { firstDeclarationOf, shapeOf } from "./signatures";
import { lineageOf, methodsNamed, scopeOf } from "./classes";
import type { Mention } from "./search";
import { patternIdOf } from "./type-keys";
import type { Receiver } from "./uses";

const fieldsByPart: WeakMap<Declarations, ReadonlyMap<string, readonly Field[]>> = new WeakMap();

function fieldsIn(part: Declarations): ReadonlyMap<string, readonly Field[]> {
  return remember(fieldsByPart, part, () => {
    const byName = new Map<string, Field[]>();
    for (const { fields } of [...part.records, ...part.patterns])
      for (const field of fields) addTo(byName, field.name, field);
    return byName;
  });
}

/** The types that it may be declared with. One of a local is given as the types that it names. */
function typesOf({ code, uses, record, item }: Mention, { name, form }: Receiver): readonly (Type | undefined)[] {
  const { unit } = code;
  if (form === "result")
    return unit.functionsNamed(name).map((one) => shapeOf(code, firstDeclarationOf(code, one)).returns);
  if (form === "member") {
    return code.kept(`fields ${name}`, () =>
      unit.parts
        .flatMap((part) => (part.records.length + part.patterns.length > 0 && fieldsIn(part).get(name)) || [])
        .map(({ type }) => type),
    );
  }
  if (name === "this") return [record];
  const scope = record ? scopeOf(record) : item.scope;
  const declared = (uses.typeNames.get(name) ?? []).map((written) => {
    const entity = item.scope.names?.get(written) ?? unit.lookup(written, scope);
    return entity?.kind === "type" ? entity.type : undefined;
  });
  const outer = unit.lookup(name, scope);
  const around = outer?.kind === "field" ? [outer.field.type] : outer?.kind === "variable" ? [outer.type] : [];
  return [...declared, ...around];
}

/** The classes that can be reached through pointers, arrays and containers. Undefined stands for any. */
function classesIn(argument: TemplateArgument | undefined): (RecordType | undefined)[] {
  if (typeof argument === "bigint") return [];
  const type = argument && withoutAliases(argument);
  if (type?.kind === "pointer") return classesIn(type.to);
  if (type?.kind === "array") return classesIn(type.element);
  if (type?.kind === "record") return [type, ...(instanceOf(type)?.args.flatMap(classesIn) ?? [])];
  const args = type?.kind === "library" || type?.kind === "incomplete" ? type.args : undefined;
  return args?.flatMap(classesIn) ?? (type?.kind === "scalar" || type?.kind === "vector" ? [] : [undefined]);
}

export function mayBeMemberOf(mention: Mention, name: string, owners: readonly RecordType[]): boolean {
  const { code, uses } = mention;
  const ids = new Set(owners.flatMap(lineageOf).map(patternIdOf));
  const isRelated = (record: RecordType): boolean =>
    lineageOf(record).some((one) => ids.has(patternIdOf(one)) && has(one));
  const has = (record: RecordType): boolean =>
    memberOf(record, name).field !== undefined || methodsNamed(code, record, name).length > 0;
  const mayHold = (type: Type | undefined): boolean => {
    const classes = classesIn(type && settle(code.unit, type));
    const known = classes.filter((record) => record !== undefined);
    // A class without such a member hands on to another, as a smart pointer or a container does.
    return known.length < classes.length || known.some(isRelated) || (known.length > 0 && !known.some(has));
  };
  return (uses.receivers.get(name) ?? []).some((receiver) => {
    const types = receiver.name === "" ? [] : typesOf(mention, receiver);
    return types.length === 0 || types.some(mayHold);
  });
}
