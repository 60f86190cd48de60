// Writes an outline as a numpy dtype. Offsets and size are spelled out, as `align=True` does not align vectors.
import { numpyName } from "./spelling";
import { flattened, inDefinitionOrder, isOutline, type Member, type Outline } from "../../../layout/outline";

export function writeNumpy(root: Outline): string[] {
  const named = [...inDefinitionOrder(root)].filter(({ name }) => name !== "");
  const definitions = named.flatMap((outline) => [
    "",
    `${outline.name} = np.dtype({`,
    ...columns(outline).map((line) => `    ${line},`),
    "})",
  ]);
  return ["import numpy as np", ...definitions];
}

/** The members of anonymous structs and unions count as the struct's own. */
function namedMembers({ members }: Outline): Member[] {
  return members.flatMap((member) =>
    member.name === "" && isOutline(member.holds)
      ? namedMembers(member.holds).map((inner) => ({ ...inner, offset: member.offset + inner.offset }))
      : member,
  );
}

function columns(outline: Outline): string[] {
  const members = namedMembers(outline);
  return [
    `"names": [${members.map(({ name }) => `"${name}"`).join(", ")}]`,
    `"formats": [${members.map(formatOf).join(", ")}]`,
    `"offsets": [${members.map(({ offset }) => offset).join(", ")}]`,
    `"itemsize": ${outline.size}`,
  ];
}

function formatOf(member: Member): string {
  const { holds } = member;
  const [element, lengths] = isOutline(holds)
    ? [holds.name || `np.dtype({${columns(holds).join(", ")}})`, member.lengths]
    : [`np.${numpyName(holds)}`, flattened(member, holds).lengths];
  return lengths.length === 0 ? element : `(${element}, (${lengths.join(", ")}${lengths.length === 1 ? "," : ""}))`;
}
