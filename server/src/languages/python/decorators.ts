// Most decorators cache, time or register a function, and hand its arguments on as they are. Those are left out. One from
// the workspace that calls the function with other arguments is applied anew at each call.
import type { Argument, Expression, Local, Parameter, Procedure } from "../../model/ir";
import { call, read, visitNodes } from "../parsing/ir-nodes";

/** Whether a decorator's code calls one of its parameters with anything but its own parameters, unchanged. */
export function changesArguments(decorator: Procedure): boolean {
  const parameters = new Set<Local>(decorator.parameters);
  const calls: (readonly Argument[])[] = [];
  const changed = new Set<Local>();
  visitNodes(decorator, (node) => {
    if (node.kind === "closure") for (const parameter of node.procedure.parameters) parameters.add(parameter);
    if (node.kind === "call" && node.callee.kind === "local" && parameters.has(node.callee.local))
      calls.push(node.args);
    const target = node.kind === "store" && (node.target.kind === "element" ? node.target.object : node.target);
    // Lowering itself stores in a parameter that gathers, at the parameter's own place.
    if (target && target.kind === "local" && target.place !== target.local.place) changed.add(target.local);
  });
  return calls
    .flat()
    .some(({ value }) => value.kind !== "local" || !parameters.has(value.local) || changed.has(value.local));
}

/** `decorators` are linked, and outermost first. A method's decorator gets the object as its first argument. */
export function decorated(procedure: Procedure, decorators: readonly Expression[], isMethod: boolean): Procedure {
  const { place } = procedure.body;
  const receiver: Parameter[] = isMethod ? [{ name: "self", place }] : [];
  const defaults = procedure.defaults && [...receiver.map(() => undefined), ...procedure.defaults];
  const inner: Expression = {
    kind: "closure",
    procedure: { ...procedure, parameters: [...receiver, ...procedure.parameters], defaults },
    place,
  };
  const callee = decorators.reduceRight((value, decorator) => call(decorator, [value], decorator.place), inner);
  const parameters = procedure.parameters.map((parameter) => ({ ...parameter }));
  const gathersFrom = parameters.findIndex(({ gathers }) => gathers);
  const args = parameters.map((local, index): Argument => {
    const isKeywordOnly = gathersFrom >= 0 && index > gathersFrom && !local.gathers;
    return { value: read(local), spread: local.gathers, name: isKeywordOnly ? local.name : undefined };
  });
  const self: Argument[] = isMethod ? [{ value: { kind: "self", place } }] : [];
  const value: Expression = { kind: "call", callee, args: [...self, ...args], place };
  return { parameters, defaults: procedure.defaults, body: { kind: "return", value, place } };
}
