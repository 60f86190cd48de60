// The kernels of a device unit, as the rules about calls need them.
import { syntaxOf } from "../frontends/c/body";
import type { FunctionDeclaration, Unit } from "../frontends/c/unit";
import type { KernelDefinition } from "../model/bindings";
import type { Variable } from "../model/declarations";
import type { Place } from "../model/source";
import { type Type, withoutAliases } from "../model/types";
import { type SyntaxNode, someNode } from "../model/walk";

/** The first parameter that follows an `#if` inside the parentheses. */
function firstConditional(head: Place, name: Place, parameters: readonly Variable[]): number | undefined {
  const text = head.source === name.source ? head.source.text.slice(name.end, head.end) : "";
  const found = /^[ \t]*#[ \t]*(?:if|el|include)/m.exec(text);
  return found ? parameters.filter(({ place }) => place.start < name.end + found.index).length : undefined;
}

/** A cast to another pointer, `as_float(p[i])`, or an atomic that works on a float's bits. */
function reinterprets(unit: Unit, declaration: FunctionDeclaration, { name }: Variable): boolean {
  const mentions = (root: SyntaxNode): boolean => someNode(root, (node) => node.kind === "name" && node.name === name);
  return (
    someNode(syntaxOf(unit, declaration).body, (node) => {
      if (node.kind === "cast")
        return node.type !== undefined && withoutAliases(node.type).kind === "pointer" && mentions(node);
      const callee = node.kind === "call" && node.callee.kind === "name" ? node.callee.name : "";
      return /^as_|^atom(ic)?_(cmp)?xchg$/.test(callee) && mentions(node);
    }) || storesBits(unit, declaration, name)
  );
}

/** `p[i] = as_int(x)`. */
function storesBits(unit: Unit, declaration: FunctionDeclaration, name: string): boolean {
  return someNode(syntaxOf(unit, declaration).body, (node) => {
    if (node.kind !== "assign" || node.value.kind !== "call" || node.value.callee.kind !== "name") return false;
    return (
      node.value.callee.name.startsWith("as_") &&
      someNode(node.target, (part) => part.kind === "name" && part.name === name)
    );
  });
}

function completed(unit: Unit, type: Type): Type {
  const bare = withoutAliases(type);
  return bare.kind === "pointer" ? { ...bare, to: unit.complete(bare.to) } : unit.complete(type);
}

/** `reopen` gives the unit again, so that a definition does not hold on to it. */
export function kernelsNamed(unit: Unit, name: string, reopen: () => Unit | undefined): KernelDefinition[] {
  const find = (where: Unit): FunctionDeclaration[] =>
    where.parts.flatMap(({ functions }) => functions.filter((found) => found.isKernel && found.name === name));
  return find(unit).map((declaration, position): KernelDefinition => {
    const { place, head } = declaration;
    const signature = unit.signatureOf(declaration);
    const parameters = signature.parameters.map((parameter) => ({
      ...parameter,
      type: completed(unit, parameter.type),
    }));
    const answers = new Map<Variable, boolean>();
    return {
      name,
      place,
      parameters,
      firstConditional: signature.doubt ? 0 : firstConditional(head.place, place, parameters),
      reinterprets(parameter) {
        if (!answers.has(parameter)) {
          const again = reopen();
          const same = again && find(again)[position];
          answers.set(parameter, !again || !same || reinterprets(again, same, parameter));
        }
        return answers.get(parameter) === true;
      },
    };
  });
}
