// What the interpreter needs of a Python file.
import { remember } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import type { SourceFile } from "../../base/source";
import { placeKey, textAt } from "../../base/source";
import type { Expression, FunctionSyntax, Statement } from "../../model/syntax";
import { someNode } from "../../model/walk";
import type { Api } from "../../trace/previous/api";
import type { Module } from "../../trace/previous/module";
import type { Global, Routine } from "../../trace/previous/program";
import { lastName } from "../../trace/previous/types";
import { builtinsApi } from "../../libraries/python/builtins";
import { numpyApi } from "../../libraries/python/numpy";
import { pyOpenClApi } from "../../libraries/python/pyopencl";
import { pythonTypes } from "./records";
import type { PythonFunction, PythonModule } from "./module";

export const pythonApis: readonly Api[] = [pyOpenClApi, numpyApi, builtinsApi];

/** The files that are worth analysing, and in them, the routines. */
export const pythonFileWords: RegExp = /\bpyopencl\b/;
export const pythonApiWords: RegExp =
  /\b(?:Program|Kernel|Buffer|to_device|set_args?|set_scalar_arg_dtypes|enqueue_\w+)\s*\(|\(\s*[\w.]*(?:[qQ]ueue|\bc?q)\s*,/;

const modules: WeakMap<SourceFile, Module> = new WeakMap();

export function pythonModule(source: SourceFile): Module {
  return remember(modules, source, () => readModule(source));
}

function readModule(source: SourceFile): Module {
  const { module } = pythonTypes(source);
  const main: Routine = {
    name: "<module>",
    language: "python",
    place: module.main.place,
    length: source.text.length,
    isModule: true,
    syntax: () => module.main,
    mayMatch: (pattern) => source.text.search(pattern) >= 0,
  };
  const globals = new Map([...module.shared].map((variable) => [variable, globalOf(module, variable)]));
  const bases = new Map(
    [...module.classes.values()].map(({ name, bases }) => [name, bases.map(({ place }) => lastName(textAt(place)))]),
  );
  return {
    routines: [main, ...module.functions.map((definition) => routineOf(module, definition))],
    globalFor: ({ name, variable }) => (variable ? globals.get(variable) : importedGlobal(name)),
    globalNamed: (name) => [...globals.values()].find((global) => global.name === name),
    basesOf: (owner) => bases.get(owner) ?? [],
  };
}

/** What `from module import name` brings, unless it is one of the libraries that are modelled. */
function importedGlobal(path: string): Global | undefined {
  const [, module, name] = /^(?!(?:numpy|pyopencl|ctypes|array|struct)\.).*?\b(\w+)\.(\w+)$/.exec(path) ?? [];
  if (!module || !name) return undefined;
  const isDefinedIn = (file: string): boolean =>
    file.endsWith(`/${module}.py`) || file.endsWith(`/${module}/__init__.py`);
  return { key: path, name, isScoped: true, isExternal: true, isDefinedIn };
}

function routineOf(module: PythonModule, definition: PythonFunction): Routine {
  const { name, owner, place, body, isBound } = definition;
  const parameters = definition.parameters.slice(isBound ? 1 : 0);
  const declarations = definition.locals
    .filter((variable) => !module.shared.has(variable))
    .map((variable): Statement => ({ kind: "declare", variable, place }));
  const syntax: FunctionSyntax = {
    ...definition,
    parameters,
    body: { ...body, statements: [...declarations, ...body.statements] },
  };
  return {
    name: name === "__init__" ? (owner ?? name) : name,
    owner,
    language: "python",
    place,
    length: body.place.end - body.place.start,
    makesArray: /\breturn\b/.test(textAt(body.place)) && /\b(?:np|numpy)\.|\.astype\b/.test(textAt(body.place)),
    syntax: () => syntax,
    mayMatch: (pattern) => textAt(body.place).search(pattern) >= 0,
    defaultArgument: (index) => parameters[index] && definition.defaults.get(parameters[index]),
  };
}

/** A first value is given only if making it again makes the same thing: a constant or a type. */
function globalOf(module: PythonModule, variable: Variable): Global {
  const [only, another] = module.assignments.get(variable) ?? [];
  const value = another ? undefined : only?.value;
  const isRepeatable = (expression: Expression): boolean =>
    !someNode(expression, ({ kind }) => kind === "call") || pythonTypes(module.source).typeOf(expression) !== undefined;
  return {
    key: placeKey(variable.place),
    name: variable.name,
    place: variable.place,
    isScoped: true,
    initializer: () => (value && isRepeatable(value) ? value : undefined),
    isConstant: () => value !== undefined,
  };
}
