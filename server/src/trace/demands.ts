// Meets what the runs have demanded, as far as each demand is worth its cost.
import { anchorKey } from "../base/anchors";
import { Budget, limitGap } from "../base/budget";
import { remember } from "../base/collections";
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import type { Agenda } from "./agenda";
import { addCallers, addSubclasses, addWriters } from "./climbing";
import { follow } from "./guidance";
import type { Urgency } from "./library";
import type { Segment } from "./paths";
import { stepsOf, type Root } from "./roots";
import type { SharedState } from "./shared-state";
import { lengthOf } from "./summaries";
import type { Need } from "./values";

/** How far afield a need leads: to the value's own holder or call, to the object around it, or to the callers at large. */
type Reach = "near" | "outer" | "context";

export interface Stage {
  readonly urgency: Urgency;
  readonly reach: Reach;
}

function reachOf(need: Need): Reach {
  return need.kind === "context" ? "context" : need.kind === "writers" && need.isOuter ? "outer" : "near";
}

function subjectOf(need: Need, state: SharedState): string {
  if (need.kind === "writers") return state.holderId(need.holder);
  if (need.kind === "call") return need.callable.family;
  return need.kind === "statement" ? anchorKey(need.statement.place) : "";
}

/** It has nothing of its own left to settle, and running it again for what it stores would cost more than that is worth. */
function isLargeBystander(root: Root): boolean {
  return (
    stepsOf(root) > precisionLimits.speculativeSteps.most && !root.run?.events.some(({ event }) => "kernel" in event)
  );
}

export class Demands {
  private readonly state: SharedState;
  private readonly tries: WeakMap<Need, Budget> = new WeakMap();

  constructor(private readonly agenda: Agenda) {
    this.state = agenda.context.state;
  }

  meetStage(stage: Stage): void {
    const visited = new Set<unknown>();
    // A function that is two speculative steps away is asked only for what it stores.
    for (const root of this.agenda
      .standing()
      .filter(({ mayBind, speculativeLevel }) => mayBind || speculativeLevel < 2)) {
      // The last resorts wait until it has seen what the nearer needs have brought.
      if ((stage.reach !== "near" || stage.urgency === "optional") && root.awaitsAnswers && this.agenda.held.has(root))
        continue;
      const needs = (root.run?.demands ?? [])
        .filter(({ urgency }) => (root.mayBind ? urgency : "optional") === stage.urgency)
        .map(({ need }) => need);
      // A function whose callers are about to be run has no use for anything else.
      const caller = stage.reach === "near" ? needs.find(({ kind }) => kind === "caller") : undefined;
      if (!caller || !this.meet(root, caller, stage.urgency) || !root.climb?.callers)
        this.meetAll(root, needs, stage, visited);
    }
  }

  /** An unknown value that another function stored hands the demand on to that function. */
  private meetAll(first: Root, needs: readonly Need[], stage: Stage, visited: Set<unknown>): void {
    const { agenda, state } = this;
    const pending = needs.map((need) => ({ root: first, need }));
    for (const { root, need } of pending) {
      // Many values share one need, and those that lead elsewhere are the same whoever has them.
      const isShared = need.kind === "stored" || need.kind === "writers";
      if (isShared && visited.has(need)) continue;
      if (isShared) visited.add(need);
      if (need.kind !== "stored") {
        if (reachOf(need) === stage.reach) this.meet(root, need, stage.urgency);
        const isAnswered =
          need.kind === "writers" && !need.isOuter && agenda.held.has(root) && state.isSearched(need.holder);
        if (isAnswered && need.segments)
          pending.push(...this.sequelsOf(need.segments, root).map((sequel) => ({ root, need: sequel })));
      } else if (remember(this.tries, need, () => new Budget(precisionLimits.storedTries)).spend()) {
        const entries = state.entriesAt(need.segments, need.file);
        for (const { root: id, value } of visited.has(entries) ? [] : entries) {
          const writer = agenda.roots.get(id);
          if (writer && value.kind === "unknown" && (writer === first || !isLargeBystander(writer)))
            pending.push(...value.needs.map((own) => ({ root: writer, need: own })));
        }
        visited.add(entries);
      }
    }
  }

  /** What a function would demand next, now that the writers of a location have run and left it unknown. */
  private sequelsOf(segments: readonly Segment[], { callable }: Root): Need[] {
    const { state } = this;
    const file = callable.place.source.path;
    if (state.entriesAt(segments, file).some(({ value }) => value.kind !== "unknown" && value.kind !== "null"))
      return [];
    const outer = segments.find(({ holder }) => !state.isSearched(holder));
    const stored: Need = { kind: "stored", segments, file };
    return outer ? [stored, { kind: "writers", holder: outer.holder, isOuter: true, segments }] : [stored];
  }

  private isAffordable(root: Root, need: Need, urgency: Urgency): boolean {
    const { optionalSteps, hopefulSteps, context } = this.agenda;
    if (this.agenda.isSpent(root)) return false;
    // Where objects point at each other in many ways, each further function makes every reader slower.
    if ((urgency === "optional" || need.kind === "context") && this.agenda.sharingSteps.isExhausted) return false;
    const isCostly =
      (stepsOf(root) > precisionLimits.wrapperSteps.most && need.kind !== "writers") ||
      (!root.mayBind && context.guidance.costlyFamilies.has(root.callable.family));
    if (urgency === "optional" && (isCostly || optionalSteps.isExhausted)) return false;
    // A thin method that binds or launches costs its callers little, and without them its kernel is not known.
    const isHope = need.kind === "context" && stepsOf(root) > precisionLimits.thinSteps.most;
    if ((urgency === "optional" || isHope) && hopefulSteps.isExhausted) return false;
    if (root.steps.isExhausted && root.runs > precisionLimits.assuredRuns.most) {
      if (urgency === "required") root.gap = limitGap(root.steps.limit, root.callable.place);
      return false;
    }
    const callable = need.kind === "call" ? need.callable : need.kind === "caller" ? root.callable : undefined;
    if (urgency === "optional" && callable && context.guidance.costlyFamilies.has(callable.family)) return false;
    const mayOnlyTell = urgency === "optional" || !root.mayBind;
    return !(
      need.kind === "call" &&
      mayOnlyTell &&
      lengthOf(context.program, need.callable) > precisionLimits.hopefulLength.most
    );
  }

  /** Whether anything was done about it now. */
  private meet(root: Root, need: Need, urgency: Urgency): boolean {
    const { agenda } = this;
    const key = `${need.kind} ${subjectOf(need, this.state)}`;
    if (root.isAbandoned || root.served.has(`${urgency} ${key}`) || root.served.has(`required ${key}`)) return false;
    root.served.add(`${urgency} ${key}`);
    if (!this.isAffordable(root, need, urgency)) return false;
    const speculativeLevel = root.speculativeLevel + Number(urgency === "optional" || need.kind === "context");
    if (urgency === "required" && need.kind !== "caller" && need.kind !== "context") root.awaitsAnswers = true;
    switch (need.kind) {
      case "caller":
      case "context":
        addCallers(agenda, root, urgency, speculativeLevel);
        break;
      case "writers":
        if (speculativeLevel > tracingLimits.speculativeLevels.most + 1) return false;
        addWriters(
          agenda,
          need.holder,
          { level: root.level, speculativeLevel, mayBind: false },
          need.isOuter ? "optional" : urgency,
        );
        agenda.runLater(root, urgency === "optional" ? need.segments : undefined);
        break;
      case "call":
        follow(root.follows, need.callable.family, urgency);
        agenda.context.guidance.followedNames.add(need.callable.name);
        agenda.runAgain(root);
        break;
      case "statement":
        root.kept.add(anchorKey(need.statement.place));
        agenda.runAgain(root);
        break;
      case "subclasses":
        addSubclasses(agenda, root, need.includesOwnClass);
        break;
      case "stored":
    }
    return true;
  }
}
