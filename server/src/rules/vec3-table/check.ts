// NVIDIA's compiler stores a constant's 3-vectors three lanes apart, and indexes them four lanes apart.
// A read is right only where the compiler folds it, so this looks for an index that it cannot fold.
import type { Variable } from "../../model/declarations";
import type { Evidence, Violation } from "../../model/finding";
import type { Place } from "../../base/source";
import type { Expression, MemberExpression } from "../../model/syntax";
import { bareKindOf, innermostElement, type Type, type VectorType, withoutAliases } from "../../model/types";
import { holdsThreeVector, holdsThreeVectorArray, threeVectorIn } from "../../model/vector-holders";
import { deviceName, isFloating } from "../../model/vectors";
import { isExpression, someNode, withoutParentheses } from "../../model/walk";
import {
  argumentIndex,
  calleeName,
  isChangeOf,
  isReference,
  type Body,
  type DeviceCode,
} from "../../facts/kernel-code/body";
import { Unrolling } from "../../facts/kernel-code/unrolling";

export interface TableEvidence extends Evidence {
  readonly kind: "vec3-table";
  readonly table: Variable;
  /** The body of the function that declares it, if one does. */
  readonly scope?: Place;
}

export function isTableEvidence(evidence: Evidence | undefined): evidence is TableEvidence {
  return evidence?.kind === "vec3-table";
}

/** Measured on driver 580: loops this short were always unrolled, and longer ones only if their body was small. */
const alwaysUnrolled = 8;
const sometimesUnrolled = 64;
/** That one table is followed through. */
const mostPointers = 64;

/** Follows the uses of one table, through pointers to it and into the helpers that are given it. */
class TableUses {
  mayBeWritten: boolean = false;
  hardestRead: { readonly rounds: number; readonly place: Place } | undefined = undefined;
  private readonly followed: Set<Variable> = new Set();

  constructor(private readonly code: DeviceCode) {}

  follow(variable: Variable, body: Body): void {
    if (body.hides(variable.name)) this.mayBeWritten = true;
    for (const use of body.usesOf(variable)) this.climb(use, body);
  }

  private note(offset: Expression, read: Expression, body: Body): void {
    if (this.hardestRead?.rounds === Infinity || read.isDoubtful) return;
    const rounds = new Unrolling(this.code).of(offset, body);
    if (rounds > (this.hardestRead?.rounds ?? alwaysUnrolled)) this.hardestRead = { rounds, place: read.place };
  }

  /** `node` is the table, a part of it, or a pointer into it. */
  private climb(node: Expression, body: Body): void {
    const { outer, parent } = body.contextOf(node);
    const isAddress = bareKindOf(node.type) === "array" || bareKindOf(node.type) === "pointer";
    if (!parent || parent.kind === "sizeof") return;
    if (parent.kind === "index" && parent.object === outer) {
      if (isAddress && isDisplaced(node)) this.note(parent.index, parent, body);
      return this.climb(parent, body);
    }
    if (parent.kind === "member" || (parent.kind === "unary" && /^[*&]$/.test(parent.operator))) {
      return this.climb(parent, body);
    }
    if (isExpression(parent) && isChangeOf(parent, outer)) {
      if (node.kind === "name" && bareKindOf(node.type) === "pointer") this.note(node, parent, body);
      else this.mayBeWritten = true;
    } else if (isAddress && parent.kind === "binary" && bareKindOf(parent.type) === "pointer") {
      if (isDisplaced(node)) this.note(parent.left === outer ? parent.right : parent.left, parent, body);
      this.climb(parent, body);
    } else if (parent.kind === "call") {
      const index = argumentIndex(parent, outer);
      if (!isAddress && !isReference(parent.parameters?.[index])) return;
      const callee = this.code.definitionOf(calleeName(parent) ?? "");
      this.escape(callee?.owner?.parameters[index], callee);
    } else if (parent.kind === "declare") {
      if (isAddress || isReference(parent.variable)) this.escape(parent.variable, body);
    } else if (isAddress) {
      const target = parent.kind === "assign" ? withoutParentheses(parent.target) : undefined;
      this.escape(target?.kind === "name" ? target.variable : undefined, body);
    }
  }

  /** The compiler keeps a local array whose address is handed on, and then reads it rightly. */
  private escape(pointer: Variable | undefined, body: Body | undefined): void {
    this.mayBeWritten = true;
    if (!pointer || !body || this.followed.has(pointer) || this.followed.size > mostPointers) return;
    this.followed.add(pointer);
    this.follow(pointer, body);
  }
}

function followsThreeVectors({ record, field }: MemberExpression): boolean {
  const earlier = field && record?.fields.slice(0, record.fields.indexOf(field));
  return earlier?.some(({ type }) => holdsThreeVectorArray(type)) ?? false;
}

/** Whether the elements of this array, or those that this pointer steps over, are stored where they are not read. */
function isDisplaced(node: Expression): boolean {
  const bare = node.type && withoutAliases(node.type);
  if (bare?.kind === "pointer") return holdsThreeVector(bare.to);
  if (bare?.kind !== "array") return false;
  return (bare.length !== 1 && holdsThreeVector(bare)) || (node.kind === "member" && followsThreeVectors(node));
}

/** As the compiler's front end sees it: a variable that merely never changes is a run-time value. */
function isCompileTime(value: Expression, body: Body, depth: number = 0): boolean {
  return !someNode(value, (node) => {
    if (node.kind === "call" || node.kind === "assign" || node.kind === "other") return true;
    if (node.kind !== "name" || !node.variable || node.variable.space === "constant") return false;
    const { variable } = node;
    if (!variable.isConst || body.owner?.parameters.includes(variable) || depth > 4) return true;
    const initializer = body.declarationOf(variable)?.initializer;
    return initializer !== undefined && !isCompileTime(initializer, body, depth + 1);
  });
}

function isAllZero(value: Expression): boolean {
  return !someNode(
    value,
    (node) => node.kind === "name" || node.kind === "other" || (node.kind === "literal" && Number(node.value) !== 0),
  );
}

function firstThreeVector(type: Type): VectorType | undefined {
  const element = innermostElement(type);
  if (element.kind !== "record") return threeVectorIn(type);
  const part = [...element.bases, ...element.fields].find((each) => holdsThreeVector(each.type));
  return part && firstThreeVector(part.type);
}

function report(table: Variable, { hardestRead: read }: TableUses, scope?: Place): Violation[] {
  const vector = firstThreeVector(table.type);
  if (!read || !vector) return [];
  const { element } = vector;
  const [narrow, wide] = [3, 4].map((lanes) => `\`${deviceName({ element, lanes })}\``);
  const isCertain = read.rounds > sometimesUnrolled;
  const effect = isCertain
    ? "reads wrongly on NVIDIA when it is indexed at run time"
    : `reads wrongly on NVIDIA unless the compiler unrolls the loop of ${read.rounds} rounds that indexes it`;
  const evidence: TableEvidence = { kind: "vec3-table", table, scope };
  return [
    {
      severity: isCertain ? "warning" : "info",
      message:
        `\`${table.name}\` ${effect}, because that compiler stores each constant ${narrow} in 3 lanes ` +
        `but steps over it as 4. Use ${wide} with a fourth lane of ${isFloating(element) ? "0.0" : "0"}, ` +
        "and read it with `.xyz`.",
      place: table.place,
      targets: [],
      related: [{ place: read.place, message: `\`${table.name}\` is indexed here.` }],
      evidence,
    },
  ];
}

/** A table at program scope. */
export function globalTableFindings(table: Variable, code: DeviceCode): Violation[] {
  if (!holdsThreeVectorArray(table.type)) return [];
  const uses = new TableUses(code);
  for (const body of code.bodiesUsing(table.name)) uses.follow(table, body);
  const value = uses.hardestRead && code.globalValue(table);
  return value && !isAllZero(value) ? report(table, uses) : [];
}

export function localTableFindings(body: Body, code: DeviceCode): Violation[] {
  return body.nodes.flatMap((node) => {
    if (!body.owner || node.kind !== "declare" || !holdsThreeVectorArray(node.variable.type)) return [];
    const { variable: table, initializer } = node;
    if (initializer?.kind !== "list" || isAllZero(initializer) || !isCompileTime(initializer, body)) return [];
    const uses = new TableUses(code);
    uses.follow(table, body);
    const isConstant = table.isConst || table.isStatic || table.space === "constant";
    return isConstant || !uses.mayBeWritten ? report(table, uses, body.owner.body.place) : [];
  });
}
