// The kernels of a device unit, with their parameters.
import { remember } from "../../base/collections";
import type { Gap } from "../../base/gap";
import { contains, holeWord, isSamePlace, type Place, type SourceFile } from "../../base/source";
import type { Kernel, Variable } from "../../model/declarations";
import type { Access } from "../../model/memory-objects";
import { withoutAliases } from "../../model/types";
import { nameTable } from "../parsing/name-table";
import { Scanner } from "../parsing/scanner";
import { kernelHeadsIn } from "./as-written";
import { findFunction } from "./functions";
import { cLexicon } from "./lexicon";
import type { Token } from "./preprocess/token";
import type { FunctionDeclaration, ParameterDeclaration, Unit } from "./unit";

export function kernelDeclarations(unit: Unit): FunctionDeclaration[] {
  return unit.parts.flatMap(({ functions }) => functions.filter(({ isKernel }) => isKernel));
}

/** All that follows the name, unless a macro's output straddles it. */
function parameterText({ place, head }: FunctionDeclaration): string | undefined {
  if (head.tokens || place.fromMacro || place.source !== head.place.source) return undefined;
  return place.source.text.slice(place.end, head.place.end);
}

/** No OpenCL build defines these, so a condition on one alone always comes out the same. */
function testsOtherCompiler(text: string, conditionStart: number): boolean {
  const scanner = new Scanner(text, cLexicon, conditionStart);
  const tested: string[] = [];
  for (
    let kind = scanner.nextCode(), first = true;
    kind !== "end" && (first || !scanner.startsLine);
    kind = scanner.nextCode()
  ) {
    if (kind === "word" && scanner.spelling !== "defined") tested.push(scanner.spelling);
    first = false;
  }
  return tested.length > 0 && tested.every((name) => /^__(?:NVCC|CUDA|HIP|METAL)/.test(name));
}

/** An `#if` with its further branches, each as the number of its commas, or undefined if it is empty. */
interface Group extends Place {
  readonly commas: (number | undefined)[];
}

interface Switches {
  /** The groups whose branches all have as many parameters, so that only their types depend on the build. */
  readonly even: readonly Place[];
  /** Where the rest of the list starts to depend on it. */
  readonly first?: Place;
}

/**
 * A list depends on the build at a conditional directive, or at a word after a parameter's name, as in
 * `int count DEBUG_PARAMETERS)`, which is a macro that another build may fill.
 */
function switchesIn(declaration: FunctionDeclaration, parameters: readonly Variable[]): Switches {
  const { source, end: offset } = declaration.place;
  const nameEnds = new Set(parameters.flatMap(({ name, place }) => (name === "" || place.fromMacro ? [] : place.end)));
  const scanner = new Scanner(parameterText(declaration) ?? "", cLexicon);
  const even: Place[] = [];
  let group: Group | undefined;
  let [previous, previousEnd, isInDirective] = ["", -1, false];
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const { spelling, start, end } = scanner;
    const here = { source, start: offset + start, end: offset + end };
    if (scanner.startsLine) isInDirective = spelling === "#";
    const directive = previous === "#" ? spelling : "";
    const isSwitch = /^(?:if|elif|include)/.test(directive) && !testsOtherCompiler(scanner.text, end);
    const isMacro = kind === "word" && nameEnds.has(previousEnd) && !spelling.startsWith("__attribute");
    if (group && directive.startsWith("el")) group.commas.push(undefined);
    else if (group && directive === "endif") {
      const { commas } = group;
      const isRead = parameters.some(({ place }) => place.start > (group?.start ?? 0) && place.start < here.start);
      if (!isRead || commas.length < 2 || commas.some((one) => one === undefined || one !== commas[0])) break;
      even.push({ source, start: group.start, end: here.end });
      group = undefined;
    } else if (!group && isSwitch && directive.startsWith("if")) group = { ...here, commas: [undefined] };
    else if (isSwitch || isMacro || (group && directive !== "")) return { even, first: group ?? here };
    else if (group && !isInDirective) group.commas.push((group.commas.pop() ?? 0) + Number(spelling === ","));
    [previous, previousEnd] = [spelling, offset + end];
  }
  return { even, first: group };
}

/** The tokens of each parameter, with the punctuator in front of it. Last comes the closing parenthesis. */
function parameterTokens(unit: Unit, declaration: FunctionDeclaration): Token[][] {
  const head = unit.tokensOf(declaration.head);
  const { open = 0, close = head.length } = findFunction(head, { isCpp: false, isDevice: true }) ?? {};
  const pieces: Token[][] = [];
  let depth = 0;
  for (const token of head.slice(open, close + 1)) {
    if (token.text === ")") depth--;
    if (depth === 0 || (depth === 1 && token.text === ",")) pieces.push([]);
    if (token.text === "(") depth++;
    pieces.at(-1)?.push(token);
  }
  return pieces;
}

/** A macro of unknown value in a parameter's type costs that parameter. Anywhere else, it costs all that follow. */
function withDoubts(kernel: Kernel, pieces: readonly (readonly Token[])[], even: readonly Place[]): Kernel {
  const isInDoubt = (token: Token | undefined): boolean =>
    token?.doubt !== undefined && !even.some((group) => token.source === group.source && contains(group, token.start));
  const parameters = [...kernel.parameters];
  for (const [index, tokens] of pieces.slice(0, kernel.conditional?.from).entries()) {
    const [parameter, doubt] = [parameters[index], tokens.find(isInDoubt)?.doubt];
    if (!doubt) continue;
    if (parameter && !isInDoubt(tokens[0]) && !isInDoubt(tokens.at(-1)))
      parameters[index] = { ...parameter, type: doubt };
    else {
      const gap: Gap = { cause: "unknown-type", reason: doubt.reason, place: kernel.place };
      return {
        ...kernel,
        parameters,
        conditional: { from: Math.min(index, parameters.length), gap, missing: doubt.missing },
      };
    }
  }
  return { ...kernel, parameters };
}

/**
 * Without its scope, which would keep the whole unit alive. Thousands of kernels may have one macro write their lists, so
 * the parameters share their spellings, and the place of that macro's call.
 */
function kept(parameter: Variable, first: Place, access: Access | undefined): Kernel["parameters"][number] {
  const { kind, name, type, space, isConst, isStatic } = parameter;
  const shared = (own: Place): Place => (own.fromMacro && first.fromMacro && isSamePlace(own, first) ? first : own);
  const [place, typePlace] = [shared(parameter.place), shared(parameter.typePlace)];
  const spelling = nameTable.shared(parameter.spelling);
  return { kind, name, type, spelling, space, isConst, isStatic, place, typePlace, access };
}

function accessOf({ type, isReadOnly }: ParameterDeclaration, tokens: () => readonly Token[]): Access | undefined {
  const bare = withoutAliases(type);
  if (bare.kind === "pointer") return isReadOnly || bare.space === "constant" ? "read" : undefined;
  if (bare.kind !== "opaque" || !bare.name.startsWith("image")) return undefined;
  const has = (qualifier: string): boolean => tokens().some(({ text }) => text.replace(/^__/, "") === qualifier);
  if (has("write_only") || has("read_write")) return has("write_only") ? "write" : "read-write";
  // A typedef may hold the qualifier.
  return has("read_only") || type === bare ? "read" : undefined;
}

/** With `isOneBuild`, a conditional that this reading could decide counts as decided. */
function kernelOf(unit: Unit, declaration: FunctionDeclaration, isOneBuild: boolean = false): Kernel {
  const { place } = declaration;
  const name = declaration.name === holeWord ? "(named at run time)" : declaration.name;
  const { parameters: declared, doubt, returns } = unit.signatureOf(declaration);
  const parameters = declared.map((parameter, index) =>
    kept(
      parameter,
      declared[0]?.place ?? place,
      accessOf(parameter, () => parameterTokens(unit, declaration)[index] ?? []),
    ),
  );
  const isUnread = doubt !== undefined && returns === doubt;
  const { even, first: at } =
    isUnread || isOneBuild ? { even: [], first: isUnread ? place : undefined } : switchesIn(declaration, parameters);
  const reason = isUnread ? doubt.reason : `the parameters of \`${name}\` depend on how the program is built`;
  const conditional: Kernel["conditional"] = at && {
    from: parameters.filter((parameter) => parameter.place.start < at.start).length,
    gap: {
      cause: isUnread ? "limit" : "unknown-type",
      reason,
      place: { source: at.source, start: at.start, end: at.end },
    },
  };
  for (const [index, parameter] of parameters.entries()) {
    if (even.some((group) => contains(group, parameter.place.start)))
      parameters[index] = { ...parameter, type: { kind: "unknown", reason }, access: undefined };
  }
  const kernel: Kernel = { name, place, parameters, doubt, conditional, parameterShift: undefined };
  return doubt && !isUnread ? withDoubts(kernel, parameterTokens(unit, declaration), even) : kernel;
}

const headNames: WeakMap<SourceFile, readonly string[]> = new WeakMap();

/** A kernel that its file writes once has these parameters if it is built at all, however doubtful its branch is. */
function asIfBuilt(declaration: FunctionDeclaration): FunctionDeclaration {
  const { name, place, head } = declaration;
  if (!head.doubt || place.fromMacro) return declaration;
  const names = remember(headNames, place.source, () => kernelHeadsIn(place.source.text).map((one) => one.name));
  const isOnce = names.includes(name) && names.indexOf(name) === names.lastIndexOf(name);
  return isOnce ? { ...declaration, head: { ...head, doubt: undefined } } : declaration;
}

/** As this one reading has it, whatever another build's conditionals may choose. */
export function kernelAsRead(unit: Unit, declaration: FunctionDeclaration): Kernel {
  return kernelOf(unit, asIfBuilt(declaration), true);
}

function takesTheSame(a: FunctionDeclaration, b: FunctionDeclaration): boolean {
  const text = parameterText(a);
  const hasSameMacros = a.head.stretch === b.head.stretch && a.head.macroChanges === b.head.macroChanges;
  return (
    hasSameMacros &&
    a.scope === b.scope &&
    a.head.doubt === b.head.doubt &&
    text !== undefined &&
    text === parameterText(b)
  );
}

/** Neighbouring kernels often spell a long list with one macro, and then share the first one's parameters. */
export function kernelsIn(unit: Unit, files: readonly SourceFile[]): Kernel[] {
  const declarations = kernelDeclarations(unit)
    .filter(({ place }) => files.includes(place.source))
    .map(asIfBuilt);
  const kernels: Kernel[] = [];
  for (const [index, declaration] of declarations.entries()) {
    const [previous, kernel] = [declarations[index - 1], kernels.at(-1)];
    const { name, place } = declaration;
    if (previous && kernel && !kernel.conditional && takesTheSame(previous, declaration)) {
      const parameterShift = (kernel.parameterShift ?? 0) + place.end - kernel.place.end;
      kernels.push({ ...kernel, name, place, parameterShift });
    } else kernels.push(kernelOf(unit, declaration));
  }
  return kernels;
}

/** The kernel with parameters of its own, which lie where it writes them. */
export function withOwnParameters({ parameterShift: shift, ...kernel }: Kernel): Kernel {
  if (shift === undefined) return kernel;
  const shifted = (place: Place): Place => ({ ...place, start: place.start + shift, end: place.end + shift });
  const parameters = kernel.parameters.map((one) => ({
    ...one,
    place: shifted(one.place),
    typePlace: shifted(one.typePlace),
  }));
  return { ...kernel, parameters };
}
