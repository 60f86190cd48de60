// Makes one twin follow the other in everything: order, types, array lengths, and which members there are.
import type { Fix } from "../../model/finding";
import type { MemberLayout } from "../../model/layout";
import type { Pair } from "../../model/pair";
import type { Side } from "../../base/source";
import type { Field, RecordType } from "../../model/types";
import { isPaddingName } from "../../layout/comparison/pair";
import { surveyOf } from "../audit/survey";
import { between } from "../editing/rewrite";
import type { FixContext } from "../fix";
import { isAdapted } from "../plan/adapted";
import { finish, runOn } from "../plan/finish";
import { Plan, type Retype } from "../plan/plan";
import { lengthsOf, readAlike, type Shape, shapeOf, valueCount } from "../../layout/number-shape";
import { asPlainArray, deviceSpelling, hostSpelling, styleOf } from "../plan/shapes";
import { isOneToOne, leftOver, type Matching, matchingOf, type Twins, withNested } from "../plan/twins";
import { isPacked, unpack } from "../plan/unpack";
import { followOrder } from "./reorder";
import { resizeArray } from "./resize-array";
import { tokensIn } from "../editing/written";
import { widenHostTriples } from "./widen-host";

/** A fix, and whether it leaves the follower less room for values than it had. */
export interface MatchFix {
  readonly fix: Fix;
  readonly losesData: boolean;
}

export function matchTwin(pair: Pair, follower: Side, context: FixContext): MatchFix | undefined {
  if (follower === "device" && isAdapted(pair.device)) return undefined;
  const matcher = new Matcher(new Plan(context), follower);
  const { plan } = matcher;
  runOn(
    plan,
    [pair],
    withNested((_, twins) => matcher.match(twins)),
  );
  // A change of order alone is "Reorder fields", unless it is the kernel that follows.
  const isOrderOnly = [...plan.drafts.values()].every(
    (draft) => draft.changes.size === 0 && !draft.losesVirtuals && !draft.isUnpacked,
  );
  if (plan.drafts.size === 0 || (isOrderOnly && follower === "host")) return undefined;
  const title = `Make the ${follower === "host" ? "host match the kernel" : "kernel match the host"} for ${pair[follower].name}`;
  const fix = finish(plan, title, [pair]);
  return fix && { fix, losesData: matcher.losesData };
}

class Matcher {
  losesData: boolean = false;
  private readonly leader: Side;

  constructor(
    readonly plan: Plan,
    private readonly follower: Side,
  ) {
    this.leader = follower === "host" ? "device" : "host";
  }

  match(twins: Twins): void {
    // The first host speaks for all. Where the others differ from it, the fix does not verify.
    if (this.follower === "device" && twins.hostTarget !== this.plan.context.hosts[0]) return;
    if (this.follower === "host") this.dropVirtuals(twins.host);
    const [own, other] = [twins[this.follower], twins[this.leader]];
    if (isPacked(own) && !isPacked(other) && !isAdapted(other)) unpack(this.plan, own);
    followOrder(this.plan, twins, this.follower);
    // Each step sees the layouts that the one before it left.
    const withMatching = (step: (matching: Matching) => void): void => {
      const matching = matchingOf(this.plan, twins);
      if (matching) step(matching);
    };
    withMatching((matching) => this.matchTypes(matching));
    withMatching((matching) => this.matchMembers(matching));
    withMatching((matching) => this.dropPaddingInTheWay(matching));
  }

  private matchTypes(matching: Matching): void {
    for (const group of matching.groups) {
      const [[wanted], [member]] = [group[this.leader], group[this.follower]];
      const [shape, own] = [this.shapeOn(wanted, matching, this.leader), this.shapeOn(member, matching, this.follower)];
      if (wanted.bits || !own || !shape) {
        if (isOneToOne(group) && !own && !shape) this.resize(member, lengthsOf(wanted.field.type));
        else if (this.isArrayOfTriples(member, shape)) {
          widenHostTriples(this.plan, [{ vector: wanted, host: [member], target: matching.host.target }]);
        }
        continue;
      }
      const sameNumbers = readAlike(own, shape) && !member.bits;
      if (!isOneToOne(group)) {
        for (const each of sameNumbers ? [] : group[this.follower]) this.retype(each, matching, shape);
      } else if (!sameNumbers || (member.size !== wanted.size && !fillsTriple(own, shape))) {
        const isPlain = own.lanes === 1 && own.lengths.length > 0;
        const form = isPlain ? asPlainArray(shape) : shape;
        if (sameNumbers && form.lanes === own.lanes) this.resize(member, form.lengths);
        else this.retype(member, matching, shape, form);
      }
    }
  }

  /** No alignment can space out the elements of an array of the host's own triples. */
  private isArrayOfTriples({ field }: MemberLayout, wanted: Shape | undefined): boolean {
    return this.follower === "host" && wanted?.lanes === 3 && lengthsOf(field.type).length > 0;
  }

  private resize(member: MemberLayout, lengths: readonly number[]): void {
    const own = lengthsOf(member.field.type);
    if (own.length !== lengths.length || own.every((length, index) => length === lengths[index])) return;
    this.losesData ||= own.some((length, index) => length > (lengths[index] ?? 0));
    resizeArray(this.plan, member, lengths);
  }

  /** Gives the member the leader's kind of number, in its own form unless another is given. */
  private retype(member: MemberLayout, matching: Matching, { kind, size }: Shape, form?: Shape): void {
    const own = this.shapeOn(member, matching, this.follower);
    const retype = own && this.spelling({ ...(form ?? own), kind, size }, member.owner);
    if (!own || !retype) return;
    this.plan.retype(member.owner, member.field, retype);
    const width = member.bits ? member.bits.width / 8 : own.size;
    // A kernel that works in floats gains nothing from doubles, and not every device has them.
    const narrows = kind !== "floating" && (size < width || own.kind === "floating");
    this.losesData ||= narrows;
    this.plan.rewriter.doubt(
      `\`${member.field.name}\` changes from \`${member.field.spelling}\` to \`${retype.name}\``,
      member.field.place,
    );
  }

  private matchMembers(matching: Matching): void {
    const { record } = matching[this.follower];
    const isValue = (member: MemberLayout): boolean => !isPaddingName(member.field.name);
    const missing = new Set(
      leftOver(matching, this.leader).filter((each) => isValue(each) || this.follower === "device"),
    );
    const partners = new Map(
      matching.groups.flatMap((group) => group[this.leader].map((each) => [each, group[this.follower]] as const)),
    );
    let previous: Field | undefined;
    for (const member of matching[this.leader].members) {
      previous = partners.get(member)?.at(-1)?.field ?? previous;
      const shape =
        missing.has(member) && !isInSpareLane(member, matching) && this.shapeOn(member, matching, this.leader);
      const retype = shape && this.spelling(shape, record);
      const anchor = previous ?? record.fields[0];
      if (!retype || !anchor || record.fields.some((field) => field.name === member.field.name)) continue;
      previous = this.plan.add(record, member.field.name, retype, {
        of: anchor,
        position: previous ? "after" : "before",
        isHostOnly: false,
      });
      this.plan.rewriter.doubt(
        `\`${member.field.name}\` is new to the ${this.sideName()}, where nothing uses it yet`,
        member.field.place,
      );
    }
    for (const member of leftOver(matching, this.follower)) {
      if (!isValue(member) || isInSpareLane(member, matching)) continue;
      this.plan.remove(member.owner, member.field);
      this.losesData = true;
      this.plan.rewriter.doubt(`\`${member.field.name}\` is removed from the ${this.sideName()}`, member.field.place);
    }
  }

  /** The last step adds the host's padding again, where it is needed. */
  private dropPaddingInTheWay(matching: Matching): void {
    const [own, other] = [matching[this.follower], matching[this.leader]];
    const isLate = matching.groups.some((group) => group[this.follower][0].offset > group[this.leader][0].offset);
    if ((!isLate && own.size <= other.size) || this.plan.otherSideOf(own.record)) return;
    for (const { owner, field } of own.members) if (isPaddingName(field.name)) this.plan.remove(owner, field);
  }

  /** Only where no class derives from it, so that nothing can tell. */
  private dropVirtuals(record: RecordType): void {
    const tokens = tokensIn(record.bodyPlace);
    const isPure = tokens.some(
      ({ text }, index) =>
        text === "0" && tokens[index - 1]?.text === "=" && /^(?:\)|const)$/.test(tokens[index - 2]?.text ?? ""),
    );
    if (!record.virtualFunction || record.bases.length > 0 || isPure) return;
    const { subject, sources } = surveyOf(record, this.plan.context).flow;
    if ([...sources.records].some((each) => !subject.is(each) && subject.isSameOrDerived(each, record))) return;
    for (const [index, { text, source, start, end }] of tokens.entries()) {
      if (text === "virtual") this.plan.rewriter.replace(between(source, start, tokens[index + 1]?.start ?? end), "");
    }
    this.plan.dropVirtuals(record);
    this.plan.rewriter.doubt(`the functions of \`${record.name}\` are no longer virtual`, record.virtualFunction);
  }

  private shapeOn({ field }: MemberLayout, matching: Matching, side: Side): Shape | undefined {
    return shapeOf(field.type, matching[side].target);
  }

  private spelling(shape: Shape, record: RecordType): Retype | undefined {
    return this.follower === "device" ? deviceSpelling(shape) : hostSpelling(shape, styleOf(record));
  }

  private sideName(): string {
    return this.follower === "host" ? "host's struct" : "kernel's struct";
  }
}

/** Three values on one side, and a lone 3-vector on the other. */
function fillsTriple(a: Shape, b: Shape): boolean {
  return valueCount(a) === 3 && valueCount(b) === 3;
}

/** A host member right behind a triple, in the bytes that the kernel's 3-vector does not use. */
function isInSpareLane(member: MemberLayout, { groups, host }: Matching): boolean {
  return (
    host.members.includes(member) &&
    groups.some(
      ({ device: [vector], host: [triple] }) =>
        triple.size + member.size === vector.size &&
        member.offset === triple.offset + triple.size &&
        shapeOf(vector.field.type, "opencl64")?.lanes === 3,
    )
  );
}
