// SARIF 2.1.0, as code-scanning services read it.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import type { Log, PhysicalLocation, ReportingDescriptor, Result } from "sarif";
import { version } from "../../../package.json";
import type { Finding, RuleInfo, Severity } from "../model/finding";
import type { Place } from "../base/source";
import { ruleNames, rules } from "../engine";
import { childOf, isWindowsPath } from "../base/paths";
import { identityOf } from "../model/identity";
import { locationOf } from "../render/location";

const levels: Readonly<Record<Severity, Result.level>> = {
  error: "error",
  warning: "warning",
  info: "note",
  hint: "note",
};

const sourceRoot = "SRCROOT";

function descriptorOf({ name, summary, severity }: RuleInfo): ReportingDescriptor {
  return {
    id: name,
    shortDescription: { text: summary },
    help: { text: `${summary} See docs/rules/${name}.md in the opencl-layout package.` },
    defaultConfiguration: { level: levels[severity] },
  };
}

function physicalLocationOf(place: Place, base: string): PhysicalLocation {
  const { file, line, column, endLine, endColumn } = locationOf(place, base);
  return {
    artifactLocation: isWindowsPath(file)
      ? { uri: pathToFileURL(file).href }
      : { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: sourceRoot },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

function resultsOf(findings: readonly Finding[], base: string): Result[] {
  const occurrences = new Map<string, number>();
  return findings.map((finding) => {
    const identity = JSON.stringify({ ...identityOf(finding), file: locationOf(finding.place, base).file });
    const occurrence = (occurrences.get(identity) ?? 0) + 1;
    occurrences.set(identity, occurrence);
    const hash = createHash("sha256").update(identity).digest("hex").slice(0, 16);
    return {
      ruleId: finding.rule,
      ruleIndex: ruleNames.indexOf(finding.rule),
      level: levels[finding.severity],
      message: { text: finding.message },
      locations: [{ physicalLocation: physicalLocationOf(finding.place, base) }],
      relatedLocations: finding.related.map(({ place, message }, id) => ({
        id,
        physicalLocation: physicalLocationOf(place, base),
        message: { text: message },
      })),
      partialFingerprints: { "openclLayout/v1": `${hash}:${occurrence}` },
      properties: { struct: finding.struct, field: finding.field, targets: finding.targets },
    };
  });
}

export function reportSarif(findings: readonly Finding[], base: string): Log {
  return {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "opencl-layout", version, rules: rules.map(descriptorOf) } },
        originalUriBaseIds: { [sourceRoot]: { uri: pathToFileURL(childOf(base, "")).href } },
        columnKind: "utf16CodeUnits",
        results: resultsOf(findings, base),
      },
    ],
  };
}
