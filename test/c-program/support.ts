import { textAt } from "../../server/src/base/source";
import { Project } from "../../server/src/engine/project";
import { CProgram } from "../../server/src/languages/c/program";
import { describeType } from "../../server/src/model/describe";
import type { Argument, Expression, Local, Procedure, Statement } from "../../server/src/model/ir";
import type { Callable, CallTarget, Search } from "../../server/src/model/program";
import type { HostTarget } from "../../server/src/model/targets";
import type { TemplateArgument, Type } from "../../server/src/model/types";
import { memoryFiles } from "../support/memory-files";
import { pathOf, root } from "../support/workspace";

export function programIn({ memo, files, index, hosts }: Project, target: HostTarget = "linux-x64") {
  const own = (paths: readonly string[]) => paths.filter((path) => hosts.rootsReading(path).length > 0);
  return new CProgram({
    memo,
    target,
    source: (path) => files.source(path),
    filesWithIdentifier: (name) => own(index.filesWithIdentifier(name)),
    filesWithString: (name) => own(index.filesWithString(name)),
    projectFilesOf: () => [],
    units: hosts,
  });
}

/** A string is the text of `main.cpp`. */
export async function openProgram(given: string | Record<string, string>) {
  const texts = typeof given === "string" ? { "main.cpp": given } : { ...given };
  const disk = memoryFiles(
    () => Object.keys(texts).map(pathOf),
    (path) => texts[path.slice(root.length + 1)],
  );
  const project = new Project(disk, {}, (message) => {
    throw new Error(message);
  });
  await project.files.setFolders([root]);
  const program = programIn(project);

  /** The function whose body has the identifier `HERE`, or another. */
  const at = (marker = "HERE") => program.mentioning([marker]).callables[0]!;
  function procedure(callable = at()) {
    const result = program.procedureOf(callable);
    if ("reason" in result) throw new Error(result.reason);
    return result;
  }
  /** The arguments are the marked function's parameters. */
  function resolve(target: CallTarget, typeArguments: TemplateArgument[] = [], from = at(), first = 0) {
    const args = from.parameters.slice(first).map(({ type }) => ({ type, isLocation: true, isNull: false }));
    return program.resolve({ target, args, typeArguments, from });
  }
  const call = (path: string, typeArguments?: TemplateArgument[]) => resolve({ kind: "function", path }, typeArguments);
  /** On the marked function's first parameter. */
  const method = (name: string) => resolve({ kind: "method", name, receiver: at().parameters[0]?.type }, [], at(), 1);
  return { project, program, texts, at, procedure, resolve, call, method };
}

export const namesIn = ({ callables }: Search) =>
  callables.map(({ family }) => family.replace(/.* (\w+) initialiser$/, "$1=")).sort();

export const signatureOf = ({ family, parameters }: Callable) =>
  `${family}(${parameters.map(({ type }) => (type ? describeType(type) : "?")).join(", ")})`;

const spellType = (type: TemplateArgument | undefined) =>
  typeof type === "object" ? describeType(type) : (type ?? "auto");
const spellTypes = (args: readonly TemplateArgument[] | undefined) =>
  args?.length ? `<${args.map(spellType).join(", ")}>` : "";
const spellLocal = ({ name, type, isReference }: Local & { type?: Type }) =>
  `${spellType(type)}${isReference ? "&" : ""} ${name}`;

function spellArguments(args: readonly Argument[]) {
  const one = ({ value, name, key, spread }: Argument) =>
    `${name ? `${name}: ` : key ? `[${spell(key)}]: ` : spread ? "..." : ""}${spell(value)}`;
  return args.map(one).join(", ");
}

export function spellProcedure({ parameters, body }: Procedure) {
  return `(${parameters.map((one) => (one.gathers ? `...${one.name}` : spellLocal(one))).join(", ")}) ${spell(body)}`;
}

/** The IR in a notation like C's. A symbol starts with `$`, and a global with `@`. */
export function spell(node: Expression | Statement | undefined): string {
  const all = (nodes: readonly Statement[]) => nodes.map(spell).join("; ");
  switch (node?.kind) {
    case undefined:
      return "";
    case "constant":
      return JSON.stringify(node.value);
    case "real":
      return "real";
    case "unknown":
      return `?${textAt(node.place)}?`;
    case "local":
      return node.local.name;
    case "global":
      return `@${node.global.name}`;
    case "self":
      return "this";
    case "symbol":
      return `$${node.path}${spellTypes(node.typeArguments)}`;
    case "member":
      return `${spell(node.object)}${node.isArrow ? "->" : "."}${node.name}`;
    case "element":
      return `${spell(node.object)}[${spell(node.index)}]`;
    case "dereference":
      return `*${spell(node.operand)}`;
    case "address":
      return `&${spell(node.operand)}`;
    case "store":
      return `${spell(node.target)} ${node.operator ?? ""}= ${spell(node.value)}`;
    case "convert":
      return `(${spellType(node.type)}${node.isReference ? "&" : ""})${spell(node.operand)}`;
    case "construct":
      return `${node.storage} ${spellType(node.type)}${node.count ? `[${spell(node.count)}]` : ""}(${spellArguments(node.args)})`;
    case "aggregate":
      return `{${spellArguments(node.items)}}`;
    case "call":
      return `${spell(node.callee)}${node.callee.kind === "symbol" && node.callee.typeArguments ? "" : spellTypes(node.typeArguments)}(${spellArguments(node.args)})`;
    case "unary":
      return `${node.operator}${spell(node.operand)}`;
    case "binary":
    case "logical":
      return `(${spell(node.left)} ${node.operator} ${spell(node.right)})`;
    case "conditional":
      return `(${spell(node.condition)} ? ${spell(node.whenTrue)} : ${spell(node.whenFalse)})`;
    case "sequence":
      return `(${all(node.statements)}; ${spell(node.result)})`;
    case "sizeof":
      return `sizeof(${node.operand ? spell(node.operand) : spellType(node.type)})`;
    case "closure":
      return `lambda${spellProcedure(node.procedure)}`;
    case "evaluate":
      return spell(node.expression);
    case "declare":
      return spellLocal(node.local) + (node.value ? ` = ${spell(node.value)}` : "");
    case "block":
      return node.statements.length === 1 ? all(node.statements) : `{ ${all(node.statements)} }`;
    case "if":
      return `if ${spell(node.condition)} then ${spell(node.whenTrue)}${node.whenFalse ? ` else ${spell(node.whenFalse)}` : ""}`;
    case "loop":
      return `${node.testsAfterBody ? "do" : "loop"}(${spell(node.condition)}; ${spell(node.step)}) ${spell(node.body)}`;
    case "each":
      return `each(${spellLocal(node.local)} : ${spell(node.container)}) ${spell(node.body)}`;
    case "switch":
      return `switch ${spell(node.subject)} ${node.cases.map((one) => `[${one.isDefault ? "default" : one.values.map(spell)}: ${all(one.body)}]`).join(" ")}`;
    case "try":
      return `try ${spell(node.body)} catch ${all(node.handlers)}`;
    default:
      return `${node!.kind} ${spell((node as Statement & { value?: Expression }).value)}`.trim();
  }
}
