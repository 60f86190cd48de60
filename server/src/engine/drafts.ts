// Judges the calls again right after an edit inside a traced function, where a new trace would take seconds. The last
// trace is taken up, and only the runs that went through the edit are redone. A trace from scratch may learn things in
// another order, so the result is a draft: the scan that follows has the last word.
import { isIntactIn, placeIn, placeMover } from "../base/anchors";
import type { Containment } from "../base/containment";
import { applyEdits, inTextOrder } from "../base/edits";
import { inRealFile, type Place, type SourceFile } from "../base/source";
import type { Files } from "../index/files";
import { type Finding, findingKeyOf } from "../model/finding";
import { type Checker, inFileOrder } from "./checker";
import type { HostTraces, ResumableTrace } from "./host-traces";
import type { Runs } from "./service-runs";

export interface DraftInputs {
  readonly containment: Containment;
  readonly files: Pick<Files, "source" | "earlierSources">;
  readonly traces: Pick<HostTraces, "resumable">;
}

interface Settled {
  readonly traces: readonly ResumableTrace[];
  /** Those of the report that a draft does not replace. */
  readonly otherFindings: () => readonly Finding[];
}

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

export class Drafts {
  private settled: Settled | undefined = undefined;

  constructor(
    private readonly inputs: DraftInputs,
    private readonly checker: Pick<Checker, "calls" | "shown">,
    private readonly runs: Pick<Runs, "unexcused">,
  ) {}

  /** Takes the findings of a finished scan as the base of the next drafts. */
  settle(findings: readonly Finding[]): void {
    this.inputs.files.earlierSources.clear();
    const traces = this.inputs.traces.resumable();
    const onCalls = this.checker.calls.onCalls();
    const otherFindings = (): Finding[] => {
      const replaced = new Set(onCalls.map(findingKeyOf));
      return findings.filter((finding) => !replaced.has(findingKeyOf(finding)));
    };
    this.settled = traces.length > 0 ? { traces, otherFindings } : undefined;
  }

  /** All findings, if all edits since the last scan lie in the functions of one costly trace. */
  findings(): Finding[] | undefined {
    const [path = ""] = this.inputs.files.earlierSources.keys();
    return this.inputs.containment.contained("the edited calls in", path, () => this.draft(), undefined);
  }

  private draft(): Finding[] | undefined {
    const { files } = this.inputs;
    const edits = [...files.earlierSources].map(([path, before]) => ({ path, before, after: files.source(path) }));
    const trace = this.settled?.traces.find((one) =>
      edits.every(({ path, before, after }) => {
        const bodies = one.bodiesIn(path);
        return before && after && bodies.length > 0 && textAround(bodies, before) === textAround(bodies, after);
      }),
    );
    if (!this.settled || !trace || edits.length === 0) return undefined;

    const sources = new Map(edits.flatMap(({ path, after }) => (after ? [[path, after] as const] : [])));
    const isEdited = (body: Place): boolean => {
      const source = sources.get(body.source.path);
      return source !== undefined && !isIntactIn(source, body);
    };
    const move = placeMover(sources, isNamedType);
    const callsOn = trace.resume(isEdited, move);
    if (!callsOn) return undefined;
    const onCalls = this.checker.shown(this.checker.calls.onDraft(trace.id, callsOn));
    const isInText = ({ place }: Finding): boolean => {
      const { source } = inRealFile(place);
      return (sources.get(source.path) ?? source) === source;
    };
    return [...this.settled.otherFindings(), ...this.runs.unexcused({ findings: onCalls, pairs: [] })]
      .map((finding) => move({ ...finding, evidence: undefined }))
      .filter(isInText)
      .sort(inFileOrder);
  }
}
