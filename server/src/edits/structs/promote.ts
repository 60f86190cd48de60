// "Promote float3 to float4": the kernel's 3-vector members, the host's triples, and every use of either.
import { distinctBy } from "../../base/collections";
import type { Fix } from "../../model/finding";
import { placeKey } from "../../base/source";
import { type Field, innermostElement, type RecordType, type VectorType } from "../../model/types";
import { comparePair } from "../../layout/comparison/pair";
import { surveyOf } from "../audit/survey";
import { recordIn } from "../../layout/comparison/records";
import type { FixContext } from "../fix";
import { finish } from "../plan/finish";
import { Plan } from "../plan/plan";
import { pairsOf, recordKey, withRelatives } from "../plan/relatives";
import { arrayOf, lengthsOf } from "../../layout/number-shape";
import { leftOver, matchingOf, type Twins, twinsOf, withNested } from "../plan/twins";
import { widenHostTriples, type Triple } from "./widen-host";
import { vectorName, Widener } from "../editing/widen-uses";

interface Promoted {
  readonly owner: RecordType;
  readonly field: Field;
  readonly vector: VectorType;
}

export function promoteMembers(record: RecordType, context: FixContext): Fix | undefined {
  const plan = new Plan(context);
  const pairs = withRelatives(pairsOf(record, context), context);
  const promoted = threeVectorsIn([record, ...pairs.map((pair) => pair.device)]);
  if (promoted.length === 0) return undefined;
  const fields = new Set(promoted.map(({ field }) => placeKey(field.place)));

  // The twins of a nested struct may be reached by way of another parent.
  const owners = new Set(promoted.map(({ owner }) => owner));
  const concerned = withRelatives(
    [...owners].flatMap((owner) => pairsOf(owner, context)),
    context,
  );
  const triples: Triple[] = [];
  const collect = withNested((_, twins: Twins) => {
    const matching = matchingOf(plan, twins);
    const spare = matching ? leftOver(matching, "host") : [];
    for (const { device, host } of matching?.groups ?? []) {
      if (device.length > 1 || !fields.has(placeKey(device[0].field.place))) continue;
      const next = spare.find(({ offset }) => offset === host[0].offset + host[0].size);
      triples.push({ vector: device[0], host, next, target: twins.hostTarget });
    }
  });
  for (const twins of [...pairs, ...concerned].flatMap(twinsOf)) collect(plan, twins);
  if (!widenHostTriples(plan, triples)) return undefined;

  for (const { owner, field, vector } of promoted) {
    const lengths = lengthsOf(field.type);
    const type = arrayOf({ ...vector, lanes: 4 }, lengths);
    plan.retype(owner, field, { type, name: vectorName(vector, 4), lengths, onlyAddsLane: true });
  }
  for (const owner of distinctBy(owners, recordKey)) {
    new Widener({ fields }, plan.rewriter).visit(surveyOf(owner, context).code.roots);
  }
  const vectors = distinctBy(promoted, ({ vector }) => vector.element).map(({ vector }) => vector);
  const listed = (lanes: number): string => vectors.map((vector) => vectorName(vector, lanes)).join(" and ");
  const toAgree = pairs.filter((pair) => pair.sharing ?? comparePair(pair).differsOn.length === 0);
  return finish(plan, `Promote ${listed(3)} to ${listed(4)} in ${record.name}`, toAgree);
}

function threeVectorsIn(roots: readonly RecordType[]): Promoted[] {
  const records = new Set(roots);
  const promoted: Promoted[] = [];
  for (const owner of records) {
    for (const field of owner.fields) {
      const [vector, nested] = [innermostElement(field.type), recordIn(field.type)];
      if (vector.kind === "vector" && vector.lanes === 3) promoted.push({ owner, field, vector });
      if (nested) records.add(nested);
    }
  }
  return promoted;
}
