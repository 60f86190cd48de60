// Fixes that stay inside the call: the right size, a value of the kernel's type, or a missing address.
// They take the index to be right. Where the arguments look swapped there is none, as it would only hide the fault.
import { placeKey, textAt } from "../../base/source";
import { callFix, numberTypeOf, uncovering, wrapperHazards } from "../../edits/call-fixes";
import type { FixContext } from "../../edits/fix";
import { isUnderSwitch, typeHazards, writtenTypeHazards } from "../../edits/switches";
import type { CallEditor, Measured } from "../../languages/call-editing";
import { snippetAt } from "../../languages/parsing/snippet";
import type { Variable } from "../../model/declarations";
import type { Finding, Fix, Hazard } from "../../model/finding";
import { soleSizeIn } from "../../model/quantity";
import { innermostElement, type Type, withoutAliases } from "../../model/types";
import { bytesOn } from "../faults";
import { isKernelArgEvidence, type KernelArgEvidence } from "./check";
import { fits, lossOf, lossOfPlain } from "./conversion";

/** The other faults in binding or launching the kernel from the same file. */
function neighboursOf(own: Finding, { kernel }: KernelArgEvidence, { findings }: FixContext): Finding[] {
  const declared = new Set([kernel, ...kernel.parameters].map(({ place }) => placeKey(place)));
  return findings.filter(
    ({ rule, place, related: [first], message }) =>
      (rule === own.rule || rule === "unset-kernel-arg") &&
      place.source.path === own.place.source.path &&
      !(place.start === own.place.start && message === own.message) &&
      first !== undefined &&
      declared.has(placeKey(first.place)),
  );
}

/** Whether the value would be right for that parameter as it is, on some chosen host. */
function suits({ given, site }: KernelArgEvidence, parameter: Variable, context: FixContext): boolean {
  const wanted = numberTypeOf(parameter.type, context.device);
  if (!wanted) return false;
  if (!given) {
    const value = site.value && context.languageOf(site.place.source).callEditor.numberAt?.(site.value);
    return typeof value === (wanted.kind === "floating" ? "number" : "bigint");
  }
  return context.hosts.some((host) => {
    const type = numberTypeOf(given, host);
    return type !== undefined && fits(type, wanted);
  });
}

/** A number without a size suits every parameter of its sort, so only the other sort shows that it is misplaced. */
function belongsTo(evidence: KernelArgEvidence, other: Variable, context: FixContext): boolean {
  return (
    other !== evidence.parameter && suits(evidence, other, context) && !suits(evidence, evidence.parameter, context)
  );
}

function isSwapped(evidence: KernelArgEvidence, neighbours: readonly Finding[], context: FixContext): boolean {
  return neighbours.some(
    ({ evidence: other }) =>
      isKernelArgEvidence(other) &&
      belongsTo(evidence, other.parameter, context) &&
      belongsTo(other, evidence.parameter, context),
  );
}

/** Signs that the value is meant for another parameter. */
function indexHazards(evidence: KernelArgEvidence, neighbours: readonly Finding[], context: FixContext): Hazard[] {
  const { site, kernel, parameter } = evidence;
  const shifted = neighbours.filter(
    ({ evidence: other }) =>
      !isKernelArgEvidence(other) ||
      belongsTo(evidence, other.parameter, context) ||
      belongsTo(other, parameter, context),
  );
  const words = site.value ? snippetAt(site.value, context.languageOf(site.place.source).lexicon) : [];
  const isNamed = ({ name }: Variable): boolean => words.some(({ text }) => text === name);
  const namesake = isNamed(parameter) ? undefined : kernel.parameters.find(isNamed);
  return [
    ...shifted.map(({ place }) => ({ reason: "another argument is wrong too, so the indices may be", place })),
    ...(namesake
      ? [{ reason: `the value may be meant for the parameter \`${namesake.name}\``, place: namesake.place }]
      : []),
  ];
}

/** The fix writes today's types into the call. */
function buildHazards({ kernel, parameter, given }: KernelArgEvidence): Hazard[] {
  const reason = `another build may have another \`${kernel.name}\``;
  return [
    ...(isUnderSwitch(kernel.place) ? [{ reason, place: kernel.place }] : []),
    ...writtenTypeHazards(parameter),
    ...typeHazards(given),
  ];
}

function measuredBy({ parameter, given }: KernelArgEvidence, { device }: FixContext): Measured | undefined {
  if (!given) return "handle";
  return innermostElement(given).kind === "record" ? "struct" : numberTypeOf(parameter.type, device);
}

/** Behind a pointer of unknown reach, a size that is not the pointer's own may count several values. */
function countHazards({ given, size, site }: KernelArgEvidence): Hazard[] {
  const measured = soleSizeIn(size);
  const isOfPointer = measured && withoutAliases(measured).kind === "pointer" && size?.factors.length === 0;
  if (given?.kind !== "array" || given.length !== undefined || isOfPointer || !site.size) return [];
  return [{ reason: `\`${textAt(site.size)}\` may count several values, and the kernel takes one`, place: site.size }];
}

/** A struct whose members are all of one type stands for a vector of it. */
function lanesIn(type: Type): Type {
  const bare = withoutAliases(type);
  const [first, ...others] = bare.kind === "record" ? bare.fields.map((field) => withoutAliases(field.type)) : [];
  const isVector = first?.kind === "scalar" && others.length > 0 && others.every((other) => other === first);
  return isVector ? { kind: "vector", element: first, lanes: others.length + 1 } : type;
}

function conversionFixes(
  evidence: KernelArgEvidence,
  editor: CallEditor,
  context: FixContext,
  hazards: readonly Hazard[],
): Fix[] {
  const { site, parameter, given } = evidence;
  const wanted = numberTypeOf(parameter.type, context.device);
  const onHosts = given ? context.hosts.flatMap((host) => numberTypeOf(lanesIn(given), host) ?? []) : [];
  if (!wanted || (given && onHosts.length < context.hosts.length)) return [];
  const isSeveral = onHosts.some(({ lanes }) => lanes > 1) || (given?.kind === "array" && (given.length ?? 1) !== 1);
  if (isSeveral && wanted.lanes === 1) return [];
  const losses = given
    ? onHosts.map((type) => lossOf(type, wanted))
    : [lossOfPlain(site.value && editor.numberAt?.(site.value), wanted)];
  const keepsLanes = onHosts.every((type) => type.laneName === wanted.laneName);
  const isTriple =
    wanted.lanes === 3 &&
    onHosts.length > 0 &&
    context.hosts.every((host, at) => bytesOn(evidence.size, { ...context, host }) === 3 * (onHosts[at]?.size ?? 0));
  const edit = editor.convertArgument?.(site, { given, wanted, keepsLanes, isTriple, parameterName: parameter.name });
  const lost = losses.flatMap((reason) => (reason ? [{ reason, place: site.value }] : []));
  return callFix(edit, `for ${parameter.name}`, [...lost, ...hazards]);
}

export function argumentFixes(finding: Finding, context: FixContext): Fix[] {
  const { evidence } = finding;
  if (!isKernelArgEvidence(evidence)) return [];
  const { site, parameter, remedy } = evidence;
  const neighbours = neighboursOf(finding, evidence, context);
  if (isSwapped(evidence, neighbours, context)) return [];
  const { callEditor: editor } = context.languageOf(site.place.source);
  const subject = `for ${parameter.name}`;
  const hazards = wrapperHazards(site);
  if (remedy === "address") return callFix(editor.addressArgument?.(site), subject, hazards).map(uncovering);
  const measured = measuredBy(evidence, context);
  if (remedy === "convert" || measured !== "handle") {
    hazards.push(...indexHazards(evidence, neighbours, context), ...buildHazards(evidence));
  }
  if (remedy === "convert") return conversionFixes(evidence, editor, context, hazards);
  return callFix(measured && editor.resizeArgument?.(site, measured), subject, [
    ...hazards,
    ...countHazards(evidence),
  ]).map(uncovering);
}
