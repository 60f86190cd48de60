// Turns access through a misaligned vector pointer into vloadn and vstoren, which need only the element's alignment.
import { measure } from "../../layout/measure";
import { type Finding, type Fix, type Hazard, safeUnless } from "../../model/finding";
import { type Place, textAt, type TextEdit } from "../../base/source";
import type { Expression } from "../../model/syntax";
import { scalar, withoutAliases } from "../../model/types";
import { asVector, deviceName, laneCounts, type Lanes, lanesOf } from "../../model/vectors";
import { withoutParentheses } from "../../model/walk";
import { hasEffects, isChangeOf } from "../../facts/kernel-code/body";
import { pointeeType } from "../../facts/kernel-code/residues";
import { isCastEvidence, type CastEvidence } from "./check";
import type { FixContext } from "../../edits/fix";
import { between, Rewriter, type Part } from "../../edits/editing/rewrite";
import { codeOf } from "../../edits/editing/source-text";
import { macroBodiesOf, resolvedMentions, unseenMentions } from "../../edits/mentions";
import { codeTypeHazards, directiveHazards } from "../../edits/switches";
import { shown } from "../../facts/kernel-code/spelling";
import { cLexicon } from "../../languages/c/lexicon";
import { snippetAt } from "../../languages/parsing/snippet";

/** The lanes that are moved: the vector's own, or bytes where not even its elements are aligned. */
type Carrier = Lanes;

function carrierFor({ vector, address }: CastEvidence, { device }: FixContext): Carrier | undefined {
  const element = measure(vector.element, device);
  if (element.kind !== "known") return undefined;
  if (address.modulus >= element.size && address.rest % element.size === 0) return vector;
  const bytes = element.size * vector.lanes;
  return vector.lanes !== 3 && laneCounts.includes(bytes) ? { element: scalar("uchar"), lanes: bytes } : undefined;
}

/** The text inside any parentheses, which may start or end with a macro's name. */
function inner(expression: Expression): Place {
  const { source, start, end, fromMacro } = expression.place;
  const isParenthesised = expression.kind === "group" && expression.items.length === 1 && !fromMacro;
  return isParenthesised ? between(source, start + 1, end - 1) : expression.place;
}

class Accesses {
  readonly rewriter: Rewriter = new Rewriter();
  readonly functions: Set<string> = new Set();

  constructor(
    private readonly evidence: CastEvidence,
    private readonly carrier: Carrier,
  ) {}

  /** Rewrites the `*pointer` or `pointer[i]` around a pointer. `address` is that pointer to the carrier's elements. */
  rewrite(pointer: Expression, address: readonly Part[]): boolean {
    const { body, vector } = this.evidence;
    const { outer, parent: access } = body.contextOf(pointer);
    const isIndexed = access?.kind === "index" && access.object === outer;
    if (!isIndexed && !(access?.kind === "unary" && access.operator === "*")) return false;
    // A comma in the index would part the arguments.
    if (isIndexed && access.index.kind === "group" && access.index.items.length > 1) return false;
    const { source, end } = access.place;
    const index = isIndexed ? between(source, codeOf(source).indexOf("[", outer.place.end) + 1, end - 1) : "0";
    // vload3 steps by three elements, and a pointer to a 3-vector by four.
    const where =
      vector.lanes === 3 && isIndexed ? ["0, ", ...address, " + 4 * (", index, ")"] : [index, ", ", ...address];

    let whole = body.contextOf(access);
    const selectsLanes = whole.parent?.kind === "member";
    while (whole.parent?.kind === "member") whole = body.contextOf(whole.parent);
    const { parent: user } = whole;
    if (user?.kind === "unary" && user.operator === "&") return false;
    if (!user || !isChangeOf(user, whole.outer)) {
      this.rewriter.replaceWith(access.place, this.load(where));
      return true;
    }
    if (selectsLanes || user.kind !== "assign" || body.contextOf(user).parent?.kind !== "expression") return false;
    if (user.operator !== "=" && hasEffects(access)) return false;
    const value = between(source, user.value.place.start, user.value.place.end);
    const operand = /^(binary|conditional|assign)$/.test(user.value.kind) ? ["(", value, ")"] : [value];
    const plain = asVector(user.value.type) ? [value] : [`(${deviceName(vector)})(`, value, ")"];
    const stored = user.operator === "=" ? plain : [...this.load(where), ` ${user.operator.slice(0, -1)} `, ...operand];
    this.rewriter.replaceWith({ ...user.place, fromMacro: access.place.fromMacro }, this.store(stored, where));
    return true;
  }

  private load(where: readonly Part[]): Part[] {
    const name = `vload${this.carrier.lanes}`;
    this.functions.add(name);
    return this.reinterpreted(this.evidence.vector, [`${name}(`, ...where, ")"]);
  }

  private store(value: readonly Part[], where: readonly Part[]): Part[] {
    const name = `vstore${this.carrier.lanes}`;
    this.functions.add(name);
    return [`${name}(`, ...this.reinterpreted(this.carrier, value), ", ", ...where, ")"];
  }

  private reinterpreted(type: Carrier, value: readonly Part[]): Part[] {
    return this.carrier === this.evidence.vector ? [...value] : [`as_${deviceName(type)}(`, ...value, ")"];
  }
}

function addressOf({ cast }: CastEvidence, { element }: Carrier): Part[] {
  const given = lanesOf(pointeeType(cast.operand.type));
  const pointer = cast.type && withoutAliases(cast.type);
  if (given?.lanes === 1 && given.element === element) {
    const needsParentheses = withoutParentheses(cast.operand).kind === "conditional";
    return [needsParentheses ? cast.operand.place : inner(cast.operand)];
  }
  const space =
    pointer?.kind === "pointer" && /^(global|constant|local)$/.test(pointer.space ?? "") ? `__${pointer.space} ` : "";
  const isConst = /\bconst\b/.test(textAt(cast.typePlace));
  return [`(${space}${isConst ? "const " : ""}${deviceName({ element, lanes: 1 })} *)`, cast.operand.place];
}

/** `float4 *p = (float4 *)address` becomes a pointer to the elements, if `p` is only ever read or written through. */
function rewriteVariable(evidence: CastEvidence, carrier: Carrier, accesses: Accesses): boolean {
  const { body, cast } = evidence;
  const { parent } = body.contextOf(cast);
  if (parent?.kind !== "declare") return false;
  const { variable } = parent;
  const sharesType = body.nodes.some(
    (node) => node.kind === "declare" && node !== parent && node.place.start === parent.place.start,
  );
  if (sharesType || variable.type.kind !== "pointer" || body.hides(variable.name)) return false;
  accesses.rewriter.replace(variable.typePlace, deviceName({ element: carrier.element, lanes: 1 }));
  accesses.rewriter.replaceWith(cast.place, addressOf(evidence, carrier));
  return body.usesOf(variable).every((use) => accesses.rewrite(use, [use.place]));
}

function hazardsOf({ cast, body }: CastEvidence, edits: readonly TextEdit[]): Hazard[] {
  const { parent } = body.contextOf(cast);
  const pointer = parent?.kind === "declare" ? parent.variable : undefined;
  const whole = body.owner?.body;
  const scopes = whole ? [whole.place, ...macroBodiesOf(whole.place)] : [];
  const castType = snippetAt(between(cast.place.source, cast.place.start, cast.operand.place.start), cLexicon);
  const qualifier = castType.find(({ text }) => text === "volatile");
  return [
    ...codeTypeHazards(parent?.kind === "declare" ? parent : cast),
    ...edits.flatMap(({ place }) => directiveHazards(place, "the access")),
    ...(qualifier ? [{ reason: "the access is no longer volatile", place: qualifier.place }] : []),
    ...(pointer && whole ? unseenMentions(pointer.name, scopes, resolvedMentions([whole], pointer.name)) : []),
  ];
}

export function vectorLoadFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isCastEvidence(evidence) || evidence.cast.place.fromMacro) return [];
  const carrier = carrierFor(evidence, context);
  if (!carrier) return [];
  const accesses = new Accesses(evidence, carrier);
  if (!accesses.rewrite(evidence.cast, addressOf(evidence, carrier)) && !rewriteVariable(evidence, carrier, accesses))
    return [];
  const { edits, safety } = accesses.rewriter.finish();
  if (safety.kind === "unsafe" || accesses.functions.size === 0) return [];
  const title = `Use ${[...accesses.functions].sort().join(" and ")} for ${shown(withoutParentheses(evidence.cast.operand))}`;
  return [{ title, edits, safety: safeUnless(hazardsOf(evidence, edits)) }];
}
