// Makes a kernel step over the three values that its host stores for each element: `float3 *` becomes `float *`, and
// each access `vload3`, `vstore3` or an index of one lane. No host code changes. Any other use of the pointer, such as
// handing it to a function, rules the fix out.
import { placeKey, textAt } from "../../base/source";
import { Rewriter, type Part } from "../../edits/editing/rewrite";
import type { FixContext } from "../../edits/fix";
import { directiveHazards, writtenTypeHazards } from "../../edits/switches";
import { Body, hasEffects, isChangeOf } from "../../facts/kernel-code/body";
import { syntaxOf } from "../../languages/c/body";
import { type Finding, type Fix, safeUnless } from "../../model/finding";
import type { AssignExpression, Expression, MemberExpression, NameExpression } from "../../model/syntax";
import type { VectorType } from "../../model/types";
import { asVector, deviceName } from "../../model/vectors";
import { isExpression, withoutParentheses } from "../../model/walk";
import { isTriplesEvidence, type TriplesEvidence } from "./check";

const laneOffsets: Readonly<Record<string, number>> = { x: 0, y: 1, z: 2, r: 0, g: 1, b: 2, s0: 0, s1: 1, s2: 2 };

/** `pointer[index]`, or `*pointer` without an index. */
interface Access {
  readonly pointer: NameExpression;
  readonly element: Expression;
  readonly index?: Expression;
}

/** No operator around it can take a part of it. */
function operand(expression: Expression): Part[] {
  const isWhole = ["name", "literal", "group", "call", "index", "member"].includes(expression.kind);
  return isWhole && !(expression.place.fromMacro && expression.kind !== "literal")
    ? [expression.place]
    : ["(", expression.place, ")"];
}

class TripleAccesses {
  readonly rewriter: Rewriter = new Rewriter();

  constructor(
    private readonly body: Body,
    private readonly vector: VectorType,
  ) {}

  /** Whether the use is of a kind that it can rewrite. */
  rewrite(pointer: NameExpression): boolean {
    const { outer, parent } = this.body.contextOf(pointer);
    const isIndexed = parent?.kind === "index" && parent.object === outer;
    if (!isIndexed && !(parent?.kind === "unary" && parent.operator === "*")) return false;
    const access = { pointer, element: parent, index: parent.kind === "index" ? parent.index : undefined };
    const { outer: element, parent: user } = this.body.contextOf(parent);
    if (parent.place.fromMacro || pointer.place.fromMacro) return false;
    if (user?.kind === "member") return this.selection(access, user);
    if (user?.kind === "assign" && user.target === element) return this.store(access, user);
    return this.read(access, parent);
  }

  private loaded({ pointer, index }: Access): Part[] {
    return ["vload3(", index?.place ?? "0", `, ${pointer.name})`];
  }

  /** `read` is the element, or some of its lanes. */
  private read(access: Access, read: Expression): boolean {
    const { outer, parent } = this.body.contextOf(read);
    const isAddressed = parent?.kind === "unary" && parent.operator === "&";
    if (isAddressed || (parent && isChangeOf(parent, outer))) return false;
    const isPartOf = parent?.kind === "member" || (parent?.kind === "index" && parent.object === outer);
    if (isPartOf) return this.read(access, parent);
    this.rewriter.replaceWith(access.element.place, this.loaded(access));
    return true;
  }

  private selection(access: Access, member: MemberExpression): boolean {
    const lane = laneOffsets[member.name];
    if (lane === undefined || member.place.fromMacro) return this.read(access, member);
    const { pointer, index } = access;
    const offset = index ? ["3 * ", ...operand(index), lane > 0 ? ` + ${lane}` : ""] : [String(lane)];
    this.rewriter.replace(member.place, `${pointer.name}[`, ...offset, "]");
    return true;
  }

  /** `vstore3` has no value, and a compound assignment reads its index twice. */
  private store(access: Access, assignment: AssignExpression): boolean {
    const { operator, value, place } = assignment;
    const { parent } = this.body.contextOf(assignment);
    const isStatement = parent !== undefined && !isExpression(parent) && parent.kind === "expression";
    if (!isStatement || place.fromMacro || (operator !== "=" && access.index && hasEffects(access.index))) return false;
    // A scalar is spread over the lanes by an assignment, but not by a call.
    const isVector = asVector(withoutParentheses(value).type)?.lanes === 3;
    const stored: Part[] =
      operator !== "="
        ? [...this.loaded(access), ` ${operator.slice(0, -1)} `, ...operand(value)]
        : isVector
          ? [value.place]
          : [`(${deviceName(this.vector)})(`, value.place, ")"];
    this.rewriter.replace(place, "vstore3(", ...stored, ", ", access.index?.place ?? "0", `, ${access.pointer.name})`);
    return true;
  }
}

function bodyOf({ kernel }: TriplesEvidence, context: FixContext): Body | undefined {
  const { source } = kernel.place;
  for (const unit of context.unitsReading(source.embedding?.host ?? source, "device")) {
    const declaration = unit
      .overloads(kernel.name, unit.globalScope)
      .find(({ body, place }) => body && placeKey(place) === placeKey(kernel.place));
    const syntax = declaration && syntaxOf(unit, declaration);
    if (syntax) return new Body(syntax.body, syntax);
  }
  return undefined;
}

/** The findings on all the calls that bind the parameter. Undefined if one of them gives it whole vectors. */
function findingsOnAllCalls({ kernel, index }: TriplesEvidence, context: FixContext): Finding[] | undefined {
  const findings = context.findings.filter(
    ({ evidence: other }) =>
      isTriplesEvidence(other) && other.index === index && placeKey(other.kernel.place) === placeKey(kernel.place),
  );
  const faulty = new Set(findings.map(({ place, call }) => placeKey(call ?? place)));
  const verdict = context.kernels.find(({ place }) => placeKey(place) === placeKey(kernel.place));
  return verdict?.parameters[index]?.bindings.every((place) => faulty.has(placeKey(place))) ? findings : undefined;
}

export function tripleFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isTriplesEvidence(evidence)) return [];
  const { kernel, index, vector } = evidence;
  const alsoFixes = findingsOnAllCalls(evidence, context);
  const body = alsoFixes && bodyOf(evidence, context);
  const parameter = body?.owner?.parameters[index];
  if (!body?.owner || !parameter || body.hides(parameter.name) || vector.element.name === "half") return [];
  const { name, typePlace } = parameter;
  if (typePlace.fromMacro || !/^\w+$/.test(textAt(typePlace))) return [];
  const accesses = new TripleAccesses(body, vector);
  if (!body.usesOf(parameter).every((use) => accesses.rewrite(use))) return [];
  const lane = deviceName({ element: vector.element, lanes: 1 });
  accesses.rewriter.replace(typePlace, lane);
  const hazards = [
    {
      reason: `every host of \`${kernel.name}\` must then store three values for each element`,
      place: parameter.place,
    },
    ...writtenTypeHazards(parameter),
    ...directiveHazards(body.owner.body.place, "the kernel"),
  ];
  const { edits } = accesses.rewriter.finish();
  const title = `Take ${lane} * for ${name}, with vload3 and vstore3`;
  return [
    {
      title,
      edits,
      safety: safeUnless(hazards),
      alsoFixes,
      mayUncover: ["buffer-size"],
      effect: "No host code changes.",
    },
  ];
}
