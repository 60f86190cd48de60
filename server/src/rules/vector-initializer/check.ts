// Lists that do not give a vector the lanes that they show: the comma operator, and scalars in a brace list.
import { remember } from "../../base/collections";
import type { Evidence, Violation } from "../../model/finding";
import type { Expression, GroupExpression, Item, ListExpression } from "../../model/syntax";
import { type Type, withoutAliases } from "../../model/types";
import { asVector, deviceName, lanesOf, type Lanes } from "../../model/vectors";
import { isExpression, someNode, withoutParentheses, type SyntaxNode } from "../../model/walk";
import type { Body } from "../../facts/kernel-code/body";
import { expectedVector } from "./expected-vector";
import { isScalar, isSplat, meantBy, slotOf, type LaneRun, type Meant } from "./flat-lists";
import { isSameValue, shown } from "../../facts/kernel-code/spelling";

/** A parenthesised list whose lanes make the vector that is expected. */
export interface UncastList {
  readonly vector: Lanes;
  readonly group: GroupExpression;
  /** The parentheses around it, if a cast to the vector stands before those. */
  readonly castOperand?: Expression;
  /** The list with its parentheses and that cast. */
  readonly whole: Expression;
  /** It is all of a variable's value or of a brace list's item, and no operand. */
  readonly isWholeValue: boolean;
}

interface Resized {
  readonly from: number;
  readonly to: number;
}

/** The literals that were meant, in the whole initialiser: the rows of a table change together. */
export interface InitializerEvidence extends Evidence {
  readonly kind: "vector-initializer";
  readonly runs: LaneRun[];
  readonly lists: UncastList[];
  /** The outermost brace list, or else the comma expression. */
  readonly root: Expression;
  /** The declaration or the whole expression that holds it. */
  readonly around: SyntaxNode;
  /** The function's type, where the value is returned. */
  readonly returns?: Type;
  /** The array's number of elements, where the list gives it. */
  resized?: Resized;
}

export function isInitializerEvidence(evidence: Evidence | undefined): evidence is InitializerEvidence {
  return evidence?.kind === "vector-initializer";
}

interface Fault {
  readonly message: string;
  readonly intent: string;
  readonly resized?: Resized;
  readonly runs?: readonly LaneRun[];
  readonly list?: UncastList;
}

const shownMembers = 4;

function splatText(value: Expression, lanes: number): string {
  return lanes > 4
    ? `${shown(value)} in all ${lanes} lanes`
    : `(${Array<string>(lanes).fill(shown(value)).join(", ")})`;
}

function literalText(vector: Lanes, values: readonly Expression[]): string {
  const lanes = values.length > 4 ? [...values.slice(0, 3).map(shown), "..."] : values.map(shown);
  return `\`(${deviceName(vector)})(${lanes.join(", ")})\``;
}

/** `(i++, v)` and `((void)x, v)` use the comma operator on purpose. */
function isThereForItsEffect(item: Expression): boolean {
  const node = withoutParentheses(item);
  if (node.kind === "assign" || node.kind === "other") return true;
  if (node.kind === "unary") return node.operator === "++" || node.operator === "--";
  return (node.kind === "call" || node.kind === "cast") && !lanesOf(node.type);
}

function commaFault(group: GroupExpression, body: Body): Fault | undefined {
  const { items } = group;
  const last = items.at(-1);
  const vector = items.length > 1 ? expectedVector(group, body) : undefined;
  if (!last || !vector || items.slice(0, -1).some(isThereForItsEffect)) return undefined;
  const isWhole = items.reduce((sum, item) => sum + (lanesOf(item.type)?.lanes ?? 1), 0) === vector.lanes;
  const hasCalls = items.some((item) => someNode(item, ({ kind }) => kind === "call" || kind === "assign"));
  if (!isWhole && (hasCalls || !isScalar(last))) return undefined;
  if (items.every((item) => isSameValue(item, last)) && !asVector(last.type)) return undefined;
  const { outer, parent } = body.contextOf(group);
  const castOperand = parent?.kind === "cast" ? outer : undefined;
  const gets = asVector(last.type) ? `only \`${shown(last)}\`` : splatText(last, vector.lanes);
  const cause = castOperand ? "the inner parentheses make this" : "without a cast this is";
  const whole = parent?.kind === "cast" ? body.contextOf(parent) : { outer, parent };
  const isWholeValue = whole.parent?.kind === "list" || whole.parent?.kind === "declare";
  const advice = isWhole ? literalText(vector, items) : `\`(${deviceName(vector)})(...)\` with ${vector.lanes} lanes`;
  return {
    message: `The kernel gets ${gets}, because ${cause} the comma operator, which keeps only its last value. Write ${advice}.`,
    intent: `${deviceName(vector)} ${items.length}`,
    list: isWhole ? { vector, group, castOperand, whole: whole.outer, isWholeValue } : undefined,
  };
}

/** `float2 a[] = {1, 2, 3, 4}` drops nothing, but makes four vectors where two were meant. */
function hasTooManyElements({ type, items }: ListExpression, { isWhole, runs }: Meant): boolean {
  const bare = type && withoutAliases(type);
  const isUnsized = bare?.kind === "array" && bare.length === undefined;
  const scalars = items.filter(isSplat).length;
  return isUnsized && isWhole && runs.length > 1 && scalars > runs.length;
}

function resizingOf({ type, items }: ListExpression, { values }: Meant): Resized | undefined {
  const bare = type && withoutAliases(type);
  if (bare?.kind !== "array" || bare.length !== undefined) return undefined;
  const lengthOf = (paths: readonly string[]): number => new Set(paths.map((path) => path.split("]")[0])).size;
  const [from, to] = [lengthOf(items.flatMap((item) => slotOf(item)?.path ?? [])), lengthOf([...values.keys()])];
  return from === to ? undefined : { from, to };
}

function getsWhatWasMeant(items: readonly Item[], meant: Meant): boolean {
  const given = items.flatMap((item) => (slotOf(item) ? { path: slotOf(item)?.path ?? "", value: item.value } : []));
  const agrees = ({ path, value }: (typeof given)[number]): boolean =>
    meant.values.get(path)?.every((lane) => lane === value || isSameValue(lane, value)) ??
    (value.kind === "literal" && Number(value.value) === 0);
  return given.every(agrees);
}

function flatFault(list: ListExpression, name: string): Fault | undefined {
  const { items } = list;
  if (!items.some(isSplat)) return undefined;
  const meant = meantBy(list);
  const [firstRun] = meant.runs;
  const dropped = items.filter(({ slot }) => slot === "excess").length;
  if (!firstRun || (dropped === 0 && !hasTooManyElements(list, meant)) || getsWhatWasMeant(items, meant))
    return undefined;
  const kept = items.filter(slotOf);
  const values = kept.slice(0, shownMembers).map((item) => {
    const lanes = isSplat(item) ? asVector(slotOf(item)?.type)?.lanes : undefined;
    const path = `${name}${slotOf(item)?.path ?? ""}`.replace(/^\./, "");
    return `\`${path}\` = ${lanes ? splatText(item.value, lanes) : shown(item.value)}`;
  });
  const more = kept.length > shownMembers ? " and so on" : "";
  const lost = dropped === 1 ? "1 value is" : `${dropped} values are`;
  const loss = dropped === 0 ? "" : `, and ${lost} dropped`;
  return {
    message:
      `The kernel gets ${values.join(", ")}${more}${loss}, because each scalar in a brace list fills a whole vector. ` +
      `Write each vector as a literal, such as ${literalText(firstRun.vector, firstRun.values)}.`,
    intent: [...meant.values].map(([path, lanes]) => `${path} ${lanes.length}`).join(),
    resized: resizingOf(list, meant),
    runs: meant.isWhole ? meant.runs : undefined,
  };
}

function evidenceFor(root: Expression, body: Body): InitializerEvidence {
  const ancestors = [...body.ancestorsOf(root)];
  const statement = ancestors.find((node) => !isExpression(node));
  const around =
    statement?.kind === "declare" ? statement : (ancestors[ancestors.indexOf(statement ?? root) - 1] ?? root);
  const returns = statement?.kind === "jump" ? body.owner?.returns : undefined;
  return { kind: "vector-initializer", runs: [], lists: [], root, around, returns };
}

export function initializerFindings(body: Body): Violation[] {
  const byInitializer = new Map<SyntaxNode, InitializerEvidence>();
  return body.nodes.flatMap((node): Violation | [] => {
    if (node.kind !== "group" && node.kind !== "list") return [];
    const parent = node.items.length > 1 ? body.contextOf(node).parent : undefined;
    if (!parent) return [];
    const name = parent.kind === "declare" ? parent.variable.name : "";
    const fault = node.kind === "group" ? commaFault(node, body) : flatFault(node, name);
    // Doubt about the values is harmless, but their number may be in doubt too.
    if (!fault || node.isDoubtful || (parent.kind === "assign" && someNode(parent.target, (it) => !!it.isDoubtful)))
      return [];
    const outermost = [...body.ancestorsOf(node)].findLast((each) => each.kind === "list") ?? node;
    const evidence = remember(byInitializer, outermost, () => evidenceFor(outermost, body));
    evidence.resized ??= fault.resized;
    for (const run of fault.runs ?? []) evidence.runs.push(run);
    if (fault.list) evidence.lists.push(fault.list);
    return {
      severity: "error",
      message: fault.message,
      intent: fault.intent,
      place: node.place,
      targets: [],
      related: [],
      suppressibleAt: [outermost.place, ...(parent.kind === "declare" ? [parent.variable.place] : [])],
      evidence: (fault.runs ?? fault.list) ? evidence : undefined,
    };
  });
}
