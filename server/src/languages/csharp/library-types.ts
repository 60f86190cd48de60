// The types of .NET and of the libraries, which are known by their names and never read.
import { remember } from "../../base/collections";
import { builtinType } from "../../layout/library-types";
import { scalarSize } from "../../layout/scalars";
import { abiOf } from "../../layout/targets";
import { describeTemplate } from "../../model/describe";
import { type LibraryType, scalar, type ScalarName, type Type, withoutAliases } from "../../model/types";
import { classType } from "../linking/lowered-file";
import { anyObject, arrayOf, builtInType } from "./types";

/** A copy of one of these in the workspace is not read. */
export const modelledNamespace: RegExp =
  /^(?:Cloo(?:\.Bindings|\.Extensions)?|OpenCL\.Net(?:Core)?(?:\.Extensions)?|OpenTK\.Compute(?:\.OpenCL)?|Silk\.NET\.OpenCL)$/;

export const listClass: RegExp =
  /^(?:I?(?:ReadOnly)?(?:List|Collection)|IEnumerable|ObservableCollection|ArrayList|HashSet|Queue|Stack|LinkedList)$/;
export const mapClass: RegExp = /^(?:I|IReadOnly|Sorted|Concurrent)?Dictionary$|^Hashtable$/;

const handles: readonly (readonly [RegExp, string])[] = [
  [
    /^(?:I?Mem|CLBuffer|CLImage|CLMemoryHandle|Compute(?:Memory|Buffer|BufferBase|SubBuffer|Image(?:[23]D)?))$/,
    "cl_mem",
  ],
  [/^(?:CL|Compute)?Kernel$|^CLKernelHandle$/, "cl_kernel"],
  [/^(?:CL|Compute)?Program$|^CLProgramHandle$/, "cl_program"],
  [/^(?:CL|Compute)?Sampler$|^CLSamplerHandle$/, "cl_sampler"],
];

const suffixes: Readonly<Record<string, ScalarName>> = { "": "float", d: "double", i: "int", h: "half" };

/** For each family: its namespace, its names, and the type of its lanes. The groups are the sizes and a suffix. */
const families: readonly (readonly [namespace: RegExp, name: RegExp])[] = [
  [/^System\.Numerics$/, /^(?:Vector([234])|Matrix([34])x([24])|Quaternion|Plane)$/],
  [/^OpenTK(?:\.Mathematics|\.Graphics)?$/, /^(?:Vector([234])|Matrix([234])(?:x([234]))?|Quaternion|Color4)([dih]?)$/],
  [/^Silk\.NET\.Maths$/, /^(?:Vector([234])D|Matrix([2345])X([234])|Quaternion)$/],
  [/^(?:UnityEngine|Microsoft\.Xna\.Framework)$/, /^(?:Vector([234])|Quaternion)$/],
];

const interned: Map<string, LibraryType> = new Map();

function numbers(name: string, lane: Type | undefined, lanes: number): LibraryType | undefined {
  const element = lane && withoutAliases(lane);
  if (element?.kind !== "scalar") return undefined;
  const align = scalarSize(element.name, abiOf("linux-x64"));
  const fixed = { size: align * lanes, align };
  const make = (): LibraryType => ({ kind: "library", name, args: [], role: "numbers", element, lanes, fixed });
  return remember(interned, `${name} ${element.name} ${lanes}`, make);
}

function numbersNamed(name: string, args: readonly Type[], namespaces: readonly string[]): Type | undefined {
  const isUsed = (pattern: RegExp): boolean => namespaces.some((namespace) => pattern.test(namespace));
  for (const [namespace, pattern] of families) {
    const match = isUsed(namespace) ? pattern.exec(name) : undefined;
    if (!match) continue;
    const [, length = 4, rows, columns = rows, suffix = ""] = match;
    const lanes = rows ? Number(rows) * Number(columns) : Number(length);
    return numbers(describeTemplate(name, args), args[0] ?? scalar(suffixes[suffix] ?? "float"), lanes);
  }
  if (name === "Complex" && isUsed(/^System\.Numerics$/)) return numbers(name, scalar("double"), 2);
  // These have no spare lane. Those of `char` overlap their own lanes, and are left unknown.
  const [, lane = "", lanes] = /^(uchar|u?short|u?int|u?long|float|double)(2|3|4|8|16)$/.exec(name) ?? [];
  return isUsed(/^OpenCL\.Net/) ? numbers(name, builtInType(lane.replace("uchar", "byte")), Number(lanes)) : undefined;
}

/** A handle keeps its own name as an alias, and the type of a buffer's elements as an argument. */
export function handleType(name: string, args: readonly Type[] = []): Type | undefined {
  const inC = handles.find(([pattern]) => pattern.test(name))?.[1];
  const target = inC && builtinType(inC, "c");
  return target && target.kind === "library" ? { kind: "alias", name, target: { ...target, args } } : undefined;
}

/** `namespaces` are those in which the name may be. A type that is not known is `opaque`. */
export function libraryType(name: string, args: readonly Type[], namespaces: readonly string[]): Type {
  const [first = anyObject] = args;
  if (/^(?:ReadOnly)?(?:Span|Memory)$/.test(name)) return arrayOf(first);
  if (/^(?:Nullable|Task|ValueTask|Lazy)$/.test(name)) return first;
  if (/^(?:Action|Func|Delegate|Type|GCHandle|MemoryHandle|PinnedObject|KernelArgChain)$/.test(name)) return anyObject;
  if (listClass.test(name) || mapClass.test(name)) return { kind: "pointer", to: { ...classType(name, ""), args } };
  const handle = namespaces.some((namespace) => modelledNamespace.test(namespace)) ? handleType(name, args) : undefined;
  return handle ?? builtInType(name) ?? numbersNamed(name, args, namespaces) ?? { kind: "opaque", name };
}
