// SARIF 2.1.0, as code-scanning services read it.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import type { Log, PhysicalLocation, ReportingDescriptor, Result } from "sarif";
import { version } from "../../../package.json";
import type { Finding, RuleInfo, Severity } from "../model/finding";
import { remember } from "../base/collections";
import { inRealFile, type Place } from "../base/source";
import { ruleNames, rules } from "../engine";
import { childOf, isWindowsPath } from "../base/paths";
import { identityOf } from "../model/identity";
import { readRulePage } from "../platform/rule-pages";
import { describeLocation, locationOf } from "../render/location";
import { pageIntroduction, pageLines, pageMarkdown } from "../render/rule-page";
import { clipped, counted } from "../render/words";
import { lineHasher } from "./line-hash";
import { noColors } from "./output";

const levels: Readonly<Record<Severity, Result.level>> = {
  error: "error",
  warning: "warning",
  info: "note",
  hint: "note",
};

const sourceRoot = "SRCROOT";

// GitHub's limits.
const longestDescription = 1024;
const mostRelatedLocations = 100;

function descriptorOf({ name, summary, severity }: RuleInfo): ReportingDescriptor {
  const page = readRulePage(name);
  return {
    id: name,
    name,
    shortDescription: { text: summary },
    fullDescription: { text: clipped(pageIntroduction(page), longestDescription) },
    help: { text: pageLines(page, noColors).join("\n"), markdown: pageMarkdown(page) },
    defaultConfiguration: { level: levels[severity] },
    properties: {
      tags: ["correctness", "opencl"],
      "problem.severity": levels[severity].replace("note", "recommendation"),
    },
  };
}

/** In a message, single braces are a placeholder, and brackets before parentheses are a link. */
function literal(text: string): string {
  return text.replace(/[{}]/g, "$&$&").replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]");
}

/** GitHub shows a related location only if the message links to it. Their ids count from 1. */
function messageOf({ message, related }: Finding, base: string): string {
  const links = related.slice(0, mostRelatedLocations).map((other, index) => {
    const label = describeLocation(other.place, base)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&");
    return `[${label}](${index + 1}): ${literal(other.message)}`;
  });
  const rest = related.length - links.length;
  return [literal(message), ...links, ...(rest > 0 ? [`And ${counted(rest, "more place")}.`] : [])].join("\n");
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

/** Gives each finding its fingerprints. It must be asked in the order of the results. */
function fingerprinter(base: string): (finding: Finding) => Record<string, string> {
  const occurrences = new Map<string, number>();
  const countOf = (key: string): number => occurrences.set(key, (occurrences.get(key) ?? 0) + 1).get(key) ?? 1;
  const hashers = new Map<string, (line: number) => string>();
  return (finding) => {
    const { file, line } = locationOf(finding.place, base);
    const identity = JSON.stringify({ ...identityOf(finding), file });
    const own = `${createHash("sha256").update(identity).digest("hex").slice(0, 16)}:${countOf(identity)}`;
    const ofLine = remember(hashers, file, () => lineHasher(inRealFile(finding.place).source.text))(line);
    // GitHub would take two findings of one rule on one line for the same alert.
    const isFirstOnLine = countOf([finding.rule, file, line].join()) === 1;
    return { primaryLocationLineHash: isFirstOnLine ? ofLine : own, "openclLayout/v1": own };
  };
}

function resultsOf(findings: readonly Finding[], base: string): Result[] {
  const fingerprintsOf = fingerprinter(base);
  return findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: ruleNames.indexOf(finding.rule),
    level: levels[finding.severity],
    message: { text: messageOf(finding, base) },
    locations: [{ physicalLocation: physicalLocationOf(finding.place, base) }],
    relatedLocations: finding.related.slice(0, mostRelatedLocations).map(({ place, message }, index) => ({
      id: index + 1,
      physicalLocation: physicalLocationOf(place, base),
      message: { text: literal(message) },
    })),
    partialFingerprints: fingerprintsOf(finding),
    properties: { struct: finding.struct, field: finding.field, targets: finding.targets },
  }));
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
