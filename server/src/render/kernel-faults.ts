// Which errors and warnings concern a kernel, a parameter or a struct.
import { groupBy } from "../base/collections";
import { placeKey } from "../base/source";
import { type Finding, isLoud } from "../model/finding";
import type { RecordType } from "../model/types";
import type { KernelVerdict, ParameterVerdict } from "../model/verdict";

export class Faults {
  private readonly byPlace: ReadonlyMap<string, readonly Finding[]>;
  private readonly byStruct: ReadonlyMap<string, readonly Finding[]>;

  constructor(findings: readonly Finding[]) {
    const loud = findings.filter(isLoud);
    this.byPlace = groupBy(loud, (finding) => [finding, ...finding.related].map(({ place }) => placeKey(place)));
    this.byStruct = groupBy(loud, ({ struct, place }) =>
      struct === undefined ? [] : [`${place.source.path} ${struct}`],
    );
  }

  /** For the kernel's twin. */
  ofStruct({ name, place }: RecordType): readonly Finding[] {
    return this.byStruct.get(`${place.source.path} ${name}`) ?? [];
  }

  /** With those of the struct that it takes. */
  ofParameter({ place, struct }: ParameterVerdict): Finding[] {
    return [...new Set([...(this.byPlace.get(placeKey(place)) ?? []), ...(struct ? this.ofStruct(struct) : [])])];
  }

  ofKernel({ place, parameters }: KernelVerdict): Finding[] {
    if (this.byPlace.size === 0) return [];
    return [
      ...new Set([...(this.byPlace.get(placeKey(place)) ?? []), ...parameters.flatMap((one) => this.ofParameter(one))]),
    ];
  }
}
