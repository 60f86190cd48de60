// Where a fact is shown. A thin wrapper only hands on what its caller chose, so the place is the caller's.
import type { CallSite } from "../../model/host-facts";
import type { Expression } from "../../model/syntax";
import { someNode } from "../../model/walk";
import type { Call, Operand } from "./api";
import type { Frame } from "./frame";

/** The operands of an API call that a wrapper may take from its own parameters. */
export interface Roles {
  readonly value?: Operand;
  readonly size?: Operand;
  readonly index?: Operand;
}

export interface Located {
  readonly site: CallSite;
  /** Equal for the facts of one execution of the site. */
  readonly invocation: Call;
}

/** The argument that the caller gave for the parameter that an expression is made from. */
function passedFor(expression: Expression | undefined, frame: Frame): Operand | undefined {
  let passed: Operand | undefined;
  if (expression) {
    someNode(expression, (node) => {
      if (node.kind === "name") passed = frame.passed.get(node.name);
      return passed !== undefined;
    });
  }
  return passed;
}

/** An index that is a member or global counts up across calls, as in `launcher.add(x)`. */
function isKeptCounter(index: Expression, frame: Frame): boolean {
  return someNode(index, (node) => {
    if (node.kind === "member") return true;
    return node.kind === "name" && node.constant === undefined && !frame.ownLocal(node.variable ?? node.name);
  });
}

export function locate(apiCall: Call, roles: Roles, purpose: "binding" | "other"): Located {
  let call = apiCall;
  let { value, size, index } = roles;
  for (let caller = call.frame.call; caller; caller = call.frame.call) {
    const { frame } = call;
    const passed = value?.forwardedFrom ?? passedFor(value?.expression, frame);
    const passedIndex = passedFor(index?.expression, frame);
    const isThin = frame.isVariadic || passedIndex !== undefined || (index && isKeptCounter(index.expression, frame));
    const takesAddressItself =
      purpose === "other" && value?.expression && someNode(value.expression, isAddressOrMember);
    if (purpose === "binding" ? !isThin || !(passed ?? passedIndex) : !passed || takesAddressItself) break;
    const passedSize = passedFor(size?.expression, frame);
    if (purpose === "other" && size && !passedSize) break;
    [call, value, size, index] = [caller, passed, passedSize === passed ? undefined : passedSize, passedIndex];
  }
  const site: CallSite = {
    place: call.place,
    namePlace: call.namePlace,
    statement: call.statement,
    apiCall: call === apiCall ? undefined : apiCall.place,
    value: value?.expression.place,
    size: size?.expression.place,
  };
  return { site, invocation: call };
}

function isAddressOrMember(node: { readonly kind: string; readonly operator?: string }): boolean {
  return node.kind === "member" || (node.kind === "unary" && node.operator === "&");
}
