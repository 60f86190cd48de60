import type { FunctionDeclaration, Unit } from "./unit";
import type { Kernel } from "../../model/declarations";
import type { SourceFile } from "../../base/source";

export function kernelDeclarations(unit: Unit): FunctionDeclaration[] {
  return unit.parts.flatMap(({ functions }) => functions.filter(({ isKernel }) => isKernel));
}

function kernelOf(unit: Unit, declaration: FunctionDeclaration): Kernel {
  const { parameters, doubt } = unit.signatureOf(declaration);
  return { name: declaration.name, place: declaration.place, parameters, doubt };
}

/** All that follows the name, unless a macro's output straddles it. */
function parameterText({ place, head }: FunctionDeclaration): string | undefined {
  if (head.tokens || place.fromMacro || place.source !== head.place.source) return undefined;
  return place.source.text.slice(place.end, head.place.end);
}

function takesTheSame(a: FunctionDeclaration, b: FunctionDeclaration): boolean {
  const text = parameterText(a);
  const hasSameMacros = a.head.stretch === b.head.stretch && a.head.macroChanges === b.head.macroChanges;
  return hasSameMacros && a.scope === b.scope && text !== undefined && text === parameterText(b);
}

/**
 * For the parameters' types alone. Neighbouring kernels often spell a long list with one macro, and then share the first
 * one's parameters, places included.
 */
export function kernelsIn(unit: Unit, files: readonly SourceFile[]): Kernel[] {
  const declarations = kernelDeclarations(unit).filter(({ place }) => files.includes(place.source));
  const kernels: Kernel[] = [];
  for (const [index, declaration] of declarations.entries()) {
    const [previous, kernel] = [declarations[index - 1], kernels.at(-1)];
    const { name, place } = declaration;
    const isAlike = previous && kernel && takesTheSame(previous, declaration);
    kernels.push(isAlike ? { ...kernel, name, place } : kernelOf(unit, declaration));
  }
  return kernels;
}
