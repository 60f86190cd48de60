// What the interpreter needs of a Java file.
import { remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import { placeKey, textAt } from "../../base/source";
import type { BlockStatement, FunctionSyntax, Statement } from "../../model/syntax";
import type { Api } from "../../trace/previous/api";
import type { Module } from "../../trace/previous/module";
import type { Global, Routine } from "../../trace/previous/program";
import { joclApi } from "../../libraries/java/jocl";
import { nioApi } from "../../libraries/java/nio";
import type { JavaStatic } from "./reader";
import { readJava } from "./reader";

export const javaApis: readonly Api[] = [joclApi, nioApi];

/** The files that are worth analysing, and in them, the routines. */
export const javaFileWords: RegExp = /\borg\.jocl\b/;
export const javaApiWords: RegExp =
  /\bcl(?:Create|SetKernelArg|Enqueue)\w*\s*\(|\bPointer\s*\.\s*to|Buffer\s*\.\s*(?:allocate|wrap)|\.\s*(?:order|(?:put|get|as)(?:Short|Char|Int|Float|Long|Double)(?:Buffer)?)\s*\(/;

const modules: WeakMap<SourceFile, Module> = new WeakMap();
const initialiserMatches: WeakMap<BlockStatement, WeakMap<RegExp, boolean>> = new WeakMap();

export function javaModule(source: SourceFile): Module {
  return remember(modules, source, () => readModule(source));
}

function readModule(source: SourceFile): Module {
  const { methods, statics, bases } = readJava(source);
  const globals = new Map(statics.map((member) => [member.variable, globalOf(member)]));
  const byName = new Map(statics.map(({ owner, variable }) => [`${owner}.${variable.name}`, globals.get(variable)]));
  return {
    routines: methods.map(routineOf),
    globalFor: ({ name, variable }) => (variable ? globals.get(variable) : (byName.get(name) ?? foreignStatic(name))),
    globalNamed: (name) => [...globals.values()].find((global) => global.name === name),
    basesOf: (owner) => bases.get(owner) ?? [],
  };
}

/** `Class.field`, of a class in another file. The libraries' own constants are their models' business. */
function foreignStatic(path: string): Global | undefined {
  const [, owner, name] = /^(?!(?:Sizeof|CL|ByteOrder)\.)(\w+)\.(?!BYTES$)(\w+)$/.exec(path) ?? [];
  if (!owner || !name) return undefined;
  return { key: path, name, isScoped: true, isExternal: true, isDefinedIn: (file) => file.endsWith(`/${owner}.java`) };
}

function matches({ place }: Statement, pattern: RegExp): boolean {
  return textAt(place).search(pattern) >= 0;
}

/** All constructors of a class share the block, and are asked in turn. */
function initialisersMatch(block: BlockStatement, pattern: RegExp): boolean {
  const known = remember(initialiserMatches, block, () => new WeakMap<RegExp, boolean>());
  return remember(known, pattern, () => block.statements.some((statement) => matches(statement, pattern)));
}

function routineOf(method: FunctionSyntax): Routine {
  const { name, owner, place, body } = method;
  // A constructor opens with a block of its class's initialisers, which are written elsewhere.
  const [opening] = body.statements;
  const elsewhere = opening?.kind === "block" && opening.place.start < body.place.start ? opening : undefined;
  return {
    name,
    owner,
    language: "java",
    place,
    length: body.place.end - body.place.start,
    makesArray:
      method.returns?.kind === "array" || (method.returns?.kind === "opaque" && /Buffer$/.test(method.returns.name)),
    syntax: () => method,
    mayMatch: (pattern) => matches(body, pattern) || (elsewhere !== undefined && initialisersMatch(elsewhere, pattern)),
  };
}

function globalOf({ variable, initializer, isFinal }: JavaStatic): Global {
  const { name, place, type } = variable;
  return {
    key: placeKey(place),
    name,
    place,
    type,
    isScoped: true,
    initializer: () => initializer,
    isConstant: isFinal ? (): boolean => true : undefined,
  };
}
