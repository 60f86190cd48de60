// Uses of members, and pointers into them. Reading or writing a member by name survives any move. A pointer does only
// while it stays inside its member.
import { memberOf, pointeeOf } from "../../languages/c/body/members";
import { sizeOn } from "../../layout/measure";
import type { Variable } from "../../model/declarations";
import type { Expression } from "../../model/syntax";
import {
  bareKindOf,
  type Field,
  innermostElement,
  type RecordType,
  type Type,
  withoutAliases,
} from "../../model/types";
import { isExpression, type SyntaxNode, withoutParentheses } from "../../model/walk";
import { fieldKey } from "../editing/code";
import { isStandardArray } from "../editing/list-parts";
import { tokensIn } from "../editing/written";
import { argumentsOf, calleesOf, indexOfArgument, type Invocation, nameOf } from "./callees";
import type { Flow } from "./flow";
import { plainName } from "./libraries";
import type { Routine } from "./routine";
import { type MemberValue, storageOf } from "./values";

const takesText = /^(?:str\w+|\w*printf|\w*scanf|f?puts|fgets|ato[fil])$/;
/** These write one value through the pointer. */
const takesOneValue = /^(?:\w*scanf|atom(?:ic)?_\w+|fract|sincos|modff?|frexpf?|remquo|lgamma_r|assert)$/;
const takesByteCount = /^(?:mem(?:cpy|move|set|cmp)|f?read|f?write)$/;
/** As in `glColor3fv` and `glUniform4fv`. */
const takesLanes = /^gl[A-Za-z]+([1-4])[a-z]+v$/;

function isText({ field }: MemberValue): boolean {
  const element = innermostElement(field.type);
  return element.kind === "scalar" && element.name === "char" && withoutAliases(field.type).kind === "array";
}

/** The member is named at `node`, on an object of type `owner`. */
export function useMember(flow: Flow, node: Expression, owner: RecordType, field: Field): void {
  const { subject } = flow;
  if (!subject.isIn(owner) || !subject.isPlainData(owner) || subject.holderIn(field.type)) return;
  const { whole, type } = partUsed(flow, node, field.type, field);
  if ((node.kind === "member" && !node.field) || flow.routineOf(node).isGeneric) {
    const reason = `\`${field.name}\` is used in a template, or on a value whose type is not written out`;
    const isOneLane = whole !== node && (!type || withoutAliases(type).kind === "scalar");
    flow.note({ on: "member", field, isOneLane, reason, place: node.place });
  }
  startPointer(flow, whole, type, field);
}

/** The element or inner member that a chain such as `pos[1].x` selects. */
function partUsed(flow: Flow, node: Expression, start: Type, field: Field): { whole: Expression; type?: Type } {
  let [whole, type]: [Expression, Type | undefined] = [node, start];
  let parent = flow.parentOf(whole);
  for (; parent && isExpression(parent) && type; parent = flow.parentOf((whole = parent))) {
    const bare = withoutAliases(type);
    if (parent.kind === "index" && parent.object === whole && bare.kind !== "pointer") {
      if (bare.kind === "array") checkIndex(flow, parent.index, bare.length, field, true);
      type = bare.kind === "array" ? bare.element : undefined;
    } else if (parent.kind === "member" && !parent.isArrow && memberOf(type, parent.name).type) {
      type = memberOf(type, parent.name).type;
    } else if (parent.kind !== "group") break;
  }
  return { whole, type };
}

/** A reference is the member under another name, so its address is the member's. */
function followReference(flow: Flow, variable: Variable | undefined, routine: Routine, field: Field): void {
  const type = variable && withoutAliases(variable.type);
  if (!variable || type?.kind !== "pointer" || !type.isReference || !flow.isFirst(variable, fieldKey(field))) return;
  for (const node of flow.index(routine)) {
    if (node.kind !== "name" || node.variable !== variable) continue;
    const used = partUsed(flow, node, node.type ?? field.type, field);
    startPointer(flow, used.whole, used.type, field);
  }
}

function startPointer(flow: Flow, whole: Expression, type: Type | undefined, field: Field): void {
  const parent = flow.parentOf(whole);
  const bare = type && withoutAliases(type);
  if (!parent) return;
  if (parent.kind === "declare") followReference(flow, parent.variable, flow.routineOf(parent), field);
  else if (parent.kind === "call" || parent.kind === "construct") {
    flow.later("guess", () => {
      const index = indexOfArgument(parent, whole);
      for (const { parameters, routine } of calleesOf(flow, parent))
        followReference(flow, parameters[index], routine, field);
    });
  }
  const value: MemberValue = { kind: "member", field, room: sizeOn(field.type, flow.target) ?? 0 };
  const call = parent.kind === "member" ? flow.parentOf(parent) : parent;
  const cast =
    parent.kind === "cast" && tokensIn(parent.typePlace).some(({ text }) => text === "&") ? parent : undefined;
  if (cast && (sizeOn(cast.type, flow.target) ?? Infinity) > value.room)
    flow.lose(value, "is read as a larger type", parent.place);
  else if (parent.kind === "unary" && parent.operator === "&") flow.pass(parent, value);
  else if (call?.kind === "call" && /^(?:data|(?:glm::)?value_ptr)$/.test(nameOf(call))) flow.pass(call, value);
  else if (type && bare?.kind === "array" && !isStandardArray(type) && decays(whole, parent)) flow.pass(whole, value);
}

function decays(array: Expression, parent: SyntaxNode): boolean {
  // A constructor's list and a default value initialise the array itself.
  return parent.kind !== "sizeof" && parent.kind !== "loop" && !(parent.kind === "assign" && parent.target === array);
}

/** The index of a loop such as `for (i = 0; i < 3; i++)` stays below its limit. */
function highestValue(flow: Flow, index: Expression): number | undefined {
  const node = withoutParentheses(index);
  const constant = flow.constantOf(node);
  if (constant !== undefined || node.kind !== "name" || !node.variable) return constant;
  for (const loop of flow.ancestorsOf(node)) {
    const test = loop.kind === "loop" && loop.condition && withoutParentheses(loop.condition);
    if (!test || test.kind !== "binary" || !/^(?:<=?|!=)$/.test(test.operator)) continue;
    const limit =
      test.left.kind === "name" && test.left.variable === node.variable ? flow.constantOf(test.right) : undefined;
    if (limit !== undefined) return test.operator === "<=" ? limit : limit - 1;
  }
  return undefined;
}

/** `i - 1` as `i` and -1. */
function withoutShift(flow: Flow, index: Expression): readonly [Expression, number] {
  const node = withoutParentheses(index);
  const shift = node.kind === "binary" && /^[-+]$/.test(node.operator) ? flow.constantOf(node.right) : undefined;
  return node.kind === "binary" && shift !== undefined
    ? [node.left, node.operator === "+" ? shift : -shift]
    : [node, 0];
}

/** An index of the array itself is taken to be in range, unless it is seen not to be. Through a pointer it must be seen to be. */
function checkIndex(flow: Flow, index: Expression, length: unknown, field: Field, isDirect: boolean): void {
  if (typeof length !== "number") return;
  const [counter, shift] = withoutShift(flow, index);
  const highest = highestValue(flow, counter);
  const storage = storageOf(counter);
  // A loop that counts up starts at one of these.
  const starts = storage && highest !== undefined ? flow.storesTo(storage).map((one) => flow.constantOf(one)) : [];
  const staysAbove = [highest, ...starts].every((value) => value === undefined || value + shift >= 0);
  if (highest === undefined ? isDirect : staysAbove && highest + shift < length) return;
  flow.depend("offsets", `an index may run past the end of \`${field.name}\`, into the next member`, index.place);
}

/** A reference to an array has the array's length in its type. */
export function noteLengthUse(flow: Flow, node: Expression, { field }: MemberValue, type: Type): void {
  const bare = withoutAliases(type);
  if (bare.kind !== "pointer" || !bare.isReference) return;
  flow.note({
    on: "member",
    field,
    reason: `a reference to \`${field.name}\` has its length in its type`,
    place: node.place,
  });
}

function strideOf(flow: Flow, pointer: Expression, { field }: MemberValue): number {
  return sizeOn(pointeeOf(pointer.type), flow.target) ?? sizeOn(innermostElement(field.type), flow.target) ?? 1;
}

export function stepMemberPointer(flow: Flow, node: Expression, parent: SyntaxNode, value: MemberValue): void {
  const stride = strideOf(flow, node, value);
  const isWhole = stride <= value.room;
  if (parent.kind === "cast" && bareKindOf(parent.type) === "pointer") return flow.pass(parent, value);
  if (parent.kind === "sizeof" || parent.kind === "loop" || isText(value)) return;
  if (parent.kind === "member" || (parent.kind === "unary" && parent.operator === "*")) {
    if (isWhole) return;
  } else if (parent.kind === "index") {
    return checkIndex(flow, parent.index, Math.floor(value.room / stride), value.field, false);
  } else if (parent.kind === "binary") {
    if (/^(?:[<>]=?|[=!]=)$/.test(parent.operator)) return;
    const distance =
      parent.operator === "+" ? highestValue(flow, parent.left === node ? parent.right : parent.left) : undefined;
    if (distance !== undefined && distance >= 0 && distance * stride <= value.room) {
      return flow.pass(parent, { ...value, room: value.room - distance * stride });
    }
  }
  flow.lose(value, parent.kind === "member" ? "is read as a larger type" : "is computed with", parent.place);
}

/** How many elements the range `p, p + n` has. */
function rangeLength(flow: Flow, end: Expression | undefined): number | undefined {
  const node = end && withoutParentheses(end);
  return node?.kind === "binary" && node.operator === "+" ? flow.constantOf(node.right) : undefined;
}

/** False unless the library function is known to stay inside the member. */
export function passMemberPointer(flow: Flow, call: Invocation, index: number, value: MemberValue): boolean {
  const name = plainName(call);
  const args = argumentsOf(call).map((item) => item.value);
  const { field, room } = value;
  const stride = args[index] ? strideOf(flow, args[index], value) : 1;
  const fits = (count: number | undefined, unit: number): boolean => count !== undefined && count * unit <= room;
  if (takesOneValue.test(name) || (isText(value) && (takesText.test(name) || call.kind !== "call"))) return true;
  if (takesByteCount.test(name)) {
    const counts = /^f(?:read|write)$/.test(name) ? args.slice(1, 3) : args.slice(-1);
    return fits(
      counts.reduce<number | undefined>((all, each) => all && all * (flow.constantOf(each) ?? Infinity), 1),
      1,
    );
  }
  if (/^(?:c?begin|c?end|s?size)$/.test(name)) {
    flow.note({
      on: "member",
      field,
      reason: `\`${nameOf(call)}\` depends on the length of \`${field.name}\``,
      place: call.place,
    });
    return true;
  }
  if (/^(?:copy|fill|equal|accumulate|(?:min|max)_element)$/.test(name))
    return index === 1 || fits(rangeLength(flow, args[1]), stride);
  if (/^(?:copy|fill)_n$/.test(name)) return fits(flow.constantOf(args[1]), stride);
  const [, lanes] = takesLanes.exec(name) ?? /^(?:glm::make_vec|v(?:load|store))(\d+)$/.exec(name) ?? [];
  const offset = /^v(?:load|store)/.test(name) ? flow.constantOf(args[index - 1]) : 0;
  return name === "swap" || (lanes !== undefined && offset !== undefined && fits(Number(lanes) * (offset + 1), stride));
}
