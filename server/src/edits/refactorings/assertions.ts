// Compile-time checks of a struct's size and offsets, so that the user's own compilers keep guard.
import type { FixContext } from "../fix";
import { isAdapted } from "../plan/adapted";
import { Plan } from "../plan/plan";
import { hostDialectOf, includeOnHost, onDevice } from "../plan/spelling";
import { isCLike, matchingOf } from "../plan/twins";
import { codeAt, endsLine, newLineAt, withComments } from "../editing/source-text";
import { tokensIn, writtenIn } from "../editing/written";
import type { Fix } from "../../model/finding";
import type { Expectation } from "../../languages/struct-editing";
import { textAt } from "../../base/source";
import { isUnknown } from "../../base/unknown";
import { type RecordType, sideOf } from "../../model/types";
import type { StructView } from "../../model/view";
import { comparePair } from "../../layout/comparison/pair";
import { holdsData } from "../../layout/comparison/member-names";

export function insertAssertions(view: StructView, context: FixContext): Fix | undefined {
  const plan = new Plan(context);
  const { rewriter } = plan;
  const expectations = expectationsOf(view, plan).filter((one) =>
    isCLike(one.record) ? canBeAsserted(one.record) : foreignAssertions(one, context),
  );
  const [device, host] = (["device", "host"] as const).map((side) =>
    expectations.find(({ record }) => sideOf(record.language) === side),
  );
  const hostLines = host && (isCLike(host.record) ? hostAssertions(host, plan) : foreignAssertions(host, context));
  const deviceLines =
    device &&
    assertions(device, device.record.language === "clcpp" ? "static_assert" : "_Static_assert", "__builtin_offsetof");
  if (device && deviceLines && hostLines && plan.otherSideOf(device.record)) {
    addLinesAfter(device.record, [`#if ${onDevice}`, ...deviceLines, "#else", ...hostLines, "#endif"], plan);
  } else {
    if (device && deviceLines) addLinesAfter(device.record, deviceLines, plan);
    if (host && hostLines) addLinesAfter(host.record, hostLines, plan);
  }
  const failsOn = view.pair ? comparePair(view.pair).differsOn : [];
  if (failsOn.length > 0)
    rewriter.doubt(
      `the host will ${view.pair && isCLike(view.pair.host) ? "not compile" : "fail"} on ${failsOn.join(", ")} until the twins agree`,
      view.pair?.host.place,
    );
  return expectations.length > 0
    ? { title: `Insert size and offset assertions for ${view.record.name}`, ...rewriter.finish() }
    : undefined;
}

function foreignAssertions(expectation: Expectation, context: FixContext): string[] | undefined {
  return context.languageOf(expectation.record.place.source).structEditor?.assertionsOf?.(expectation);
}

/** The kernel's figures hold for both twins. A lone host struct needs all chosen hosts to agree. */
function expectationsOf({ pair, layouts }: StructView, plan: Plan): Expectation[] {
  const reading = pair?.readings.find(({ record }) => !isUnknown(record));
  const twins = pair &&
    reading &&
    !isUnknown(reading.record) && { ...pair, host: reading.record, hostTarget: reading.target };
  const matching = twins && matchingOf(plan, twins);
  if (matching) {
    const members = matching.groups.map(({ device, host }) => ({ ...host[0], offset: device[0].offset }));
    return [
      { ...matching.device, members: matching.device.members.filter(holdsData) },
      { ...matching.device, record: matching.host.record, members },
    ];
  }
  const known = layouts.flatMap(({ layout }) => (isUnknown(layout) ? [] : layout));
  const figures = new Set(known.map(({ size, members }) => [size, ...members.map(({ offset }) => offset)].join()));
  return known[0] && (figures.size === 1 || sideOf(known[0].record.language) === "device") ? [known[0]] : [];
}

function canBeAsserted(record: RecordType): boolean {
  const { declarationPlace } = record;
  const written = writtenIn(declarationPlace.source);
  const wordsFrom = (index: number, count: number): string =>
    written.tokens
      .slice(Math.max(0, index), index + count)
      .map(({ text }) => text)
      .join("");
  const isInstance =
    record.name.includes("<") && wordsFrom(written.indexAt(record.keywordPlace.start) - 3, 3) !== "template<>";
  const sizeTest = `(sizeof(${typeName(record)})==`.replaceAll(" ", "");
  const isDone = ["static_assert", "_Static_assert"]
    .flatMap((word) => written.indicesOf(word))
    .some((index) => wordsFrom(index + 1, sizeTest.length).startsWith(sizeTest));
  return record.name !== "" && !isAdapted(record) && !isInstance && !isDone && codeAt(declarationPlace).endsWith(";");
}

/** The tag is certain to be declared right after the struct, and a typedef name may not be yet. */
function typeName(record: RecordType): string {
  const afterBody = tokensIn({ ...record.declarationPlace, start: record.bodyPlace.end });
  const isTypedefName = afterBody.some(({ text }) => text === record.name);
  if (isTypedefName || record.name.includes("<")) return record.name;
  const tag = record.place.start < record.bodyPlace.start ? textAt(record.place) : record.name;
  return record.keyword === "class" || /\.(?:hpp|hh|hxx|cpp|cc|cxx|clcpp)$/.test(record.place.source.path)
    ? tag
    : `${record.keyword} ${tag}`;
}

function hostAssertions(expectation: Expectation, { context, rewriter }: Plan): string[] {
  const place = expectation.record.bodyPlace;
  const dialect = hostDialectOf(place.source, context);
  for (const header of dialect === "either" ? ["assert.h", "stddef.h"] : ["stddef.h"])
    includeOnHost(place, header, context, rewriter);
  return assertions(expectation, dialect === "c" ? "_Static_assert" : "static_assert", "offsetof");
}

function assertions({ record, size, members }: Expectation, assert: string, offsetOf: string): string[] {
  const type = typeName(record);
  // `offsetof` is a macro, which a comma in the type's name would split.
  const reachable = type.includes(",") ? [] : members.filter(({ field, bits }) => field.access === "public" && !bits);
  return [
    `${assert}(sizeof(${type}) == ${size}, "${record.name} must be ${size} bytes");`,
    ...reachable.map(
      ({ field: { name }, offset }) =>
        `${assert}(${offsetOf}(${type}, ${name}) == ${offset}, "${name} must be at byte ${offset}");`,
    ),
  ];
}

function addLinesAfter({ declarationPlace }: RecordType, lines: readonly string[], { rewriter }: Plan): void {
  const place = withComments(declarationPlace);
  const newLine = newLineAt(declarationPlace);
  rewriter.insert(
    place.source,
    place.end,
    lines.map((line) => newLine + line).join("") + (endsLine(place) ? "" : newLine),
  );
}
