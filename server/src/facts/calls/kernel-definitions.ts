// The kernels of a device unit, as the rules about calls need them.
import { syntaxOf } from "../../languages/c/body";
import type { FunctionDeclaration, Unit } from "../../languages/c/unit";
import type { KernelDefinition } from "../../model/bindings";
import { addTo, remember } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import type { Place } from "../../base/source";
import { type Type, withoutAliases } from "../../model/types";
import { type SyntaxNode, someNode } from "../../model/walk";
import { withoutCommentsAndStrings } from "../../languages/c/preprocess/raw-text";
import { kernelDeclarations } from "../../languages/c/kernel-heads";

/** A word after a parameter's name, as in `int count DEBUG_PARAMETERS)`, is a macro that another build may fill. */
function isFollowedByMacro({ name, place }: Variable): boolean {
  const after = place.source.text.slice(place.end, place.end + 200);
  return name !== "" && !place.fromMacro && /^\s*(?!__attribute)[A-Za-z_]/.test(withoutCommentsAndStrings(after));
}

/** The first parameter that follows an `#if` inside the parentheses, or such a macro. */
function firstConditional(head: Place, name: Place, parameters: readonly Variable[]): number | undefined {
  const text = head.source === name.source ? head.source.text.slice(name.end, head.end) : "";
  const directive = /^[ \t]*#[ \t]*(?:if|el|include)/m.exec(text);
  const certain = directive ? parameters.filter(({ place }) => place.start < name.end + directive.index) : parameters;
  const beforeMacro = certain.findIndex(isFollowedByMacro);
  if (beforeMacro >= 0) return beforeMacro + 1;
  return directive ? certain.length : undefined;
}

function calleeOf(node: SyntaxNode): string {
  return node.kind === "call" && node.callee.kind === "name" ? node.callee.name : "";
}

/** A cast to another pointer, `as_float(p[i])`, `p[i] = as_int(x)`, or an atomic that works on a float's bits. */
function reinterprets(unit: Unit, declaration: FunctionDeclaration, { name }: Variable): boolean {
  const mentions = (root: SyntaxNode): boolean => someNode(root, (node) => node.kind === "name" && node.name === name);
  return someNode(syntaxOf(unit, declaration).body, (node) => {
    if (node.kind === "assign") return calleeOf(node.value).startsWith("as_") && mentions(node.target);
    if (node.kind === "cast")
      return node.type !== undefined && withoutAliases(node.type).kind === "pointer" && mentions(node);
    return /^as_|^atom(ic)?_(cmp)?xchg$/.test(calleeOf(node)) && mentions(node);
  });
}

function completed(unit: Unit, type: Type): Type {
  const bare = withoutAliases(type);
  return bare.kind === "pointer" ? { ...bare, to: unit.complete(bare.to) } : unit.complete(type);
}

/** A function of its own, so that what it returns does not hold on to a unit. */
function askingLater(position: number, reopen: () => Unit | undefined): KernelDefinition["reinterprets"] {
  const answers = new WeakMap<Variable, boolean>();
  return (parameter) =>
    remember(answers, parameter, () => {
      const unit = reopen();
      const declaration = unit && kernelDeclarations(unit)[position];
      return !unit || !declaration || reinterprets(unit, declaration, parameter);
    });
}

/** By name. Opening a unit costs more than reading all its kernels' signatures. */
export function kernelDefinitions(open: () => Unit | undefined): Map<string, KernelDefinition[]> {
  const unit = open();
  const definitions = new Map<string, KernelDefinition[]>();
  if (!unit) return definitions;
  for (const [position, declaration] of kernelDeclarations(unit).entries()) {
    const { name, place, head } = declaration;
    const signature = unit.signatureOf(declaration);
    const parameters = signature.parameters.map((parameter) => ({
      ...parameter,
      type: completed(unit, parameter.type),
    }));
    const conditional = signature.doubt ? 0 : firstConditional(head.place, place, parameters);
    const reinterprets = askingLater(position, open);
    addTo(definitions, name, { name, place, parameters, firstConditional: conditional, reinterprets });
  }
  return definitions;
}
