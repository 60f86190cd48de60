// Types as strings. A key is the same in every unit that names the type; an identity tells two readings of it apart.
import { anchorKey } from "../../../base/anchors";
import { remember } from "../../../base/collections";
import { withoutAliases, type RecordType, type TemplateArgument } from "../../../model/types";
import { asTemplateId } from "../deduction";
import { plainName } from "../exports";
import { memberScopes } from "../symbols";
import { isList, type Binding } from "../template-parameters";
import { instanceOf } from "../templates";

const keys: WeakMap<object, string> = new WeakMap();
const patternIds: WeakMap<RecordType, string> = new WeakMap();
const classIds: WeakMap<RecordType, string> = new WeakMap();
const serials: WeakMap<object, string> = new WeakMap();
let lastSerial: number = 0;

function spell(argument: Exclude<TemplateArgument, bigint>, inner: (argument: Binding) => string): string {
  const type = withoutAliases(argument);
  if (type.kind === "pointer") return inner(type.to) + (type.isReference ? "&" : "*");
  if (type.kind === "array") return `${inner(type.element)}[${typeof type.length === "number" ? type.length : ""}]`;
  if (type.kind === "vector") return `${type.element.name}${type.lanes}`;
  if (type.kind === "unknown") return "?";
  const args = asTemplateId(type)?.args ?? [];
  return plainName(type.name) + (args.length > 0 ? `<${inner(args)}>` : "");
}

export function typeKey(argument: Binding): string {
  if (typeof argument === "bigint") return String(argument);
  return isList(argument) ? argument.map(typeKey).join() : remember(keys, argument, () => spell(argument, typeKey));
}

/** For the keys of kept work. After an edit the classes are new objects, so no work on the old ones is found again. */
export function typeIdentity(argument: Binding | undefined): string {
  if (typeof argument !== "object") return String(argument);
  if (isList(argument)) return `(${argument.map(typeIdentity).join()})`;
  return remember(serials, argument, () => {
    if (argument.kind === "alias") return `${argument.name}=${typeIdentity(argument.target)}`;
    return argument.kind === "record" || argument.kind === "enum" ? `#${++lastSerial}` : spell(argument, typeIdentity);
  });
}

/** The arguments of the class, and of the classes around it. */
export function instanceArguments(record: RecordType): string {
  let text = "";
  for (let scope = memberScopes.get(record); scope?.names; scope = scope.parent) {
    const instance = scope.record && instanceOf(scope.record);
    if (instance) text = `<${typeKey(instance.args)}>${text}`;
  }
  return text;
}

/** Equal for a class template and all its instances. A macro may write several classes at one place. */
export function patternIdOf(record: RecordType): string {
  const { place, bodyPlace } = record;
  const make = (): string =>
    anchorKey(bodyPlace) + (bodyPlace.fromMacro ? ` ${anchorKey(place)} ${plainName(record.name)}` : "");
  return remember(patternIds, record, make);
}

export function classIdOf(record: RecordType): string {
  return remember(classIds, record, () => patternIdOf(record) + instanceArguments(record));
}

export function withoutArguments(path: string): string {
  while (path.includes("<")) {
    const shorter = path.replace(/<[^<>]*>/g, "");
    if (shorter === path) break;
    path = shorter;
  }
  return path;
}
