// Answers right after an edit where the whole report takes long: the edit outdates a trace of several seconds, or there are
// thousands of verdicts to list. Structs are compared with what the last trace saw bound. After an edit inside a traced
// function that trace is taken up, and only the runs that went through the edit are redone. A trace from scratch may learn
// other things, so the result is a draft: the scan that follows has the last word.
import { isIntactIn, placeIn, placeMover } from "../base/anchors";
import type { Containment } from "../base/containment";
import { applyEdits, inTextOrder } from "../base/edits";
import { inRealFile, type Place, type SourceFile } from "../base/source";
import type { Calls } from "../facts/calls/calls";
import type { Twins } from "../facts/twins/twins";
import { kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { Lexicon } from "../languages/parsing/lexicon";
import { isSameCode } from "../languages/parsing/scanner";
import { type Finding, findingKeyOf } from "../model/finding";
import type { Report } from "../model/report";
import type { BoundTwins } from "../model/pair";
import { type Checker, inFileOrder } from "./checker";
import type { HostTraces, ResumableTrace } from "./host-traces";
import type { Runs } from "./service-runs";

export interface DraftInputs {
  readonly containment: Containment;
  readonly files: Pick<Files, "source" | "earlierSources">;
  readonly index: Pick<WorkspaceIndex, "languageOf">;
  readonly traces: Pick<HostTraces, "resumable">;
  readonly calls: Pick<Calls, "twins">;
  readonly twins: Pick<Twins, "all" | "supposing">;
}

/** Of the findings that the last scan showed. */
interface Parts {
  readonly onCalls: readonly Finding[];
  readonly withoutCalls: readonly Finding[];
  /** Those that no draft replaces, such as the infos on kernels that are not checked. */
  readonly others: readonly Finding[];
}

interface Base {
  readonly traces: readonly ResumableTrace[];
  readonly hasManyKernels: boolean;
  readonly bound: readonly BoundTwins[];
  readonly parts: () => Parts;
  /** Of the latest draft that judged them. */
  onCalls?: readonly Finding[];
}

/** Of one file, since the last scan. */
interface Edit {
  readonly before: SourceFile;
  readonly after: SourceFile;
  readonly lexicon: Lexicon;
}

/** With so many kernels, listing their verdicts is most of the work of a keystroke. */
const manyKernels = 1_000;

/** Types are known by their identity, and have cycles. */
const namedTypes: ReadonlySet<unknown> = new Set(["record", "enum", "alias", "incomplete"]);

function isNamedType(object: object): boolean {
  return "kind" in object && namedTypes.has(object.kind);
}

/** The text without those bodies, which may be from any version of the file. */
function textAround(bodies: readonly Place[], source: SourceFile): string {
  let end = 0;
  const all = inTextOrder(
    bodies.flatMap((body) => placeIn(source, body) ?? []).map((place) => ({ place, text: "{}" })),
  );
  const outermost = all.filter(({ place }) => place.start >= end && (end = place.end) > 0);
  return applyEdits(source.text, outermost);
}

function liesInBodies({ before, after, lexicon }: Edit, trace: ResumableTrace): boolean {
  const bodies = trace.bodiesIn(after.path);
  return bodies.length > 0 && isSameCode(textAround(bodies, before), textAround(bodies, after), lexicon);
}

function partsOf(shown: readonly Finding[], onCalls: readonly Finding[], withoutCalls: readonly Finding[]): Parts {
  const among = (part: readonly Finding[]): Finding[] => {
    const keys = new Set(part.map(findingKeyOf));
    return shown.filter((finding) => keys.has(findingKeyOf(finding)));
  };
  const parts = { onCalls: among(onCalls), withoutCalls: among(withoutCalls) };
  const replaced = new Set([...parts.onCalls, ...parts.withoutCalls]);
  return { ...parts, others: shown.filter((finding) => !replaced.has(finding)) };
}

export class Drafts {
  private base: Base | undefined = undefined;

  constructor(
    private readonly inputs: DraftInputs,
    private readonly checker: Pick<Checker, "calls" | "withoutCalls" | "shown">,
    private readonly runs: Pick<Runs, "unexcused">,
  ) {}

  /** Takes the findings of a finished scan as the base of the next drafts. */
  settle({ findings, kernels }: Report): void {
    this.inputs.files.earlierSources.clear();
    const traces = this.inputs.traces.resumable();
    const onCalls = this.checker.calls.onCalls();
    const withoutCalls = this.checker.withoutCalls();
    const parts = (): Parts => partsOf(findings, onCalls, withoutCalls);
    const hasManyKernels = kernels.length >= manyKernels;
    this.base =
      traces.length > 0 || hasManyKernels
        ? { traces, hasManyKernels, bound: this.inputs.calls.twins(), parts }
        : undefined;
  }

  /** All findings, if the report on the edits to source files would take long. */
  findings(): Finding[] | undefined {
    const [path = ""] = this.inputs.files.earlierSources.keys();
    return this.inputs.containment.contained("the edits to", path, () => this.draft(), undefined);
  }

  private draft(): Finding[] | undefined {
    const { base } = this;
    const edits = this.edits();
    if (!base || !edits) return undefined;
    // Asking a trace brings all that it rests on up to date, which the first test spares.
    const outdated = base.traces.filter(
      (trace) => edits.some(({ after }) => trace.bodiesIn(after.path).length > 0) || trace.isOutdated(),
    );
    const [trace] = outdated;
    if (!trace && !base.hasManyKernels) return undefined;

    const sources = new Map(edits.map(({ after }) => [after.path, after]));
    const move = placeMover(sources, isNamedType);
    const moved = (findings: readonly Finding[]): Finding[] =>
      findings.map((one) => move({ ...one, evidence: undefined, costs: undefined }));
    const isInText = (finding: Finding): boolean =>
      [finding, ...finding.related].every(({ place }) => {
        const { source } = inRealFile(place);
        return (sources.get(source.path) ?? source) === source;
      });
    if (!trace) {
      const fresh = this.unexcused([...this.checker.withoutCalls(), ...this.checker.calls.onCalls()]);
      return [...fresh, ...this.checker.shown(moved(base.parts().others).filter(isInText))].sort(inFileOrder);
    }

    const ofCode = edits.filter(({ before, after, lexicon }) => !isSameCode(before.text, after.text, lexicon));
    const outside = ofCode.filter((edit) => !liesInBodies(edit, trace));
    // The runs that are kept hold the host's types and signatures as they were.
    const mayResume = outdated.length === 1 && outside.every(({ after }) => kindOf(after.path) === "device");
    const earlier = base.parts();
    if (ofCode.length === 0) base.onCalls = undefined;
    else if (mayResume) base.onCalls = this.onCalls(trace, sources, move);
    const onCalls = base.onCalls ?? earlier.onCalls;
    const withoutCalls = outside.length > 0 ? this.withoutCalls(base.bound) : earlier.withoutCalls;
    if (!withoutCalls) return undefined;

    const all = moved([...onCalls, ...withoutCalls, ...earlier.others]);
    // A formatter changes a file from end to end, so the places in between cannot be followed.
    if (ofCode.length === 0 && !all.every(isInText)) return undefined;
    return this.checker.shown(all.filter(isInText));
  }

  /** Nothing if a file has come or gone, or is no source file. */
  private edits(): Edit[] | undefined {
    const { files, index } = this.inputs;
    const edits = [...files.earlierSources].map(([path, before]) => {
      const after = files.source(path);
      const lexicon = index.languageOf(path)?.lexicon;
      return before && after && lexicon && { before, after, lexicon };
    });
    return edits.length > 0 && edits.every((edit) => edit !== undefined) ? edits : undefined;
  }

  private onCalls(
    trace: ResumableTrace,
    sources: ReadonlyMap<string, SourceFile>,
    move: <T>(value: T) => T,
  ): readonly Finding[] | undefined {
    const isEdited = (body: Place): boolean => {
      const source = sources.get(body.source.path);
      return source !== undefined && !isIntactIn(source, body);
    };
    const callsOn = trace.resume(isEdited, move);
    const findings = callsOn && this.checker.shown(this.checker.calls.onDraft(trace.id, callsOn));
    return findings && this.runs.unexcused({ findings, pairs: [] });
  }

  private withoutCalls(bound: readonly BoundTwins[]): readonly Finding[] | undefined {
    return this.inputs.twins.supposing(bound, () => this.unexcused(this.checker.withoutCalls()));
  }

  private unexcused(findings: readonly Finding[]): readonly Finding[] {
    return this.runs.unexcused({ findings: this.checker.shown(findings), pairs: this.inputs.twins.all().pairs });
  }
}
