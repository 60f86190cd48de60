import { readUnit } from "../../server/src/languages/c/standalone";
import type { CLanguage } from "../../server/src/languages/c/unit";
import type { Pair } from "../../server/src/model/pair";
import { type HostTarget, type Target, defaultHosts } from "../../server/src/model/targets";
import type { RecordType } from "../../server/src/model/types";

/** The struct called `S` in the text. A text without one is taken as its members. */
export function structS(text: string, language: CLanguage, target: Target): RecordType {
  const path = language === "opencl" ? "/kernel.cl" : "/host.cpp";
  const source = /\bS\b/.test(text) ? text : `struct S { ${text} };`;
  const records = readUnit({ [path]: source }, path, language, target).parts.flatMap((part) => part.records);
  const record = records.find(({ name }) => name === "S");
  if (!record) throw new Error(`no struct S in ${source}`);
  return record;
}

/** Twins that need no workspace to be paired. */
export function twins(
  device: string,
  host: string,
  hosts: readonly HostTarget[] = defaultHosts,
  isIndexed = true,
): Pair {
  const readings = hosts.map((target) => ({ target, record: structS(host, "c++", target) }));
  return {
    device: structS(device, "opencl", "opencl64"),
    deviceTarget: "opencl64",
    host: readings[0].record,
    readings,
    evidence: "names",
    reason: "same name",
    sharing: { isDirect: true, isInArray: isIndexed },
  };
}
