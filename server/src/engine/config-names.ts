// The names under `pairs` and `notPairs` that no struct bears. Such an entry would do nothing, in silence.
import { best } from "../base/collections";
import { editDistance } from "../base/edit-distance";
import type { Side } from "../base/source";
import type { HostStructs } from "../facts/twins/host-structs";
import { matches } from "../facts/twins/pairing";
import type { Twins } from "../facts/twins/twins";
import type { Violation } from "../model/finding";
import type { Config, StructPattern } from "../model/settings";
import { namesOf, type RecordType } from "../model/types";

export interface StructNameInputs {
  readonly twins: Pick<Twins, "structs">;
  readonly hostStructs: Pick<HostStructs, "all">;
}

interface Named {
  readonly record: RecordType;
  readonly names: readonly string[];
}

function problemWith(pattern: StructPattern, side: Side, structs: readonly Named[]): Violation[] {
  if (structs.some(({ record, names }) => matches(pattern, record, names))) return [];
  const { struct, place } = pattern;
  const [closest] = best(
    structs.flatMap(({ names }) => names),
    (name) => -editDistance(struct, name),
  );
  const isClose = closest !== undefined && editDistance(struct, closest) <= struct.length / 3;
  const where = closest === struct ? " in the files that `file` names" : "";
  const hint = isClose && closest !== struct ? ` Did you mean \`${closest}\`?` : "";
  const owner = side === "device" ? "kernel" : "host";
  const message = `No ${owner} code declares a struct \`${struct}\`${where}, so this entry does nothing.${hint}`;
  return [{ severity: "warning", message, place, targets: [], related: [] }];
}

export function unknownStructNames({ pairs, notPairs }: Config, { twins, hostStructs }: StructNameInputs): Violation[] {
  if (pairs.length + notPairs.length === 0) return [];
  const onDevice = [...twins.structs().values()].map(({ record }) => ({ record, names: namesOf(record) }));
  return [...pairs, ...notPairs].flatMap(({ device, host }) => [
    ...problemWith(device, "device", onDevice),
    ...problemWith(host, "host", hostStructs.all()),
  ]);
}
