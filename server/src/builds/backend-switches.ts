// A build that runs kernels has its OpenCL backend switched on, though only its build files say so. Those are not read,
// so the switches are told from the code: they are what the conditionals around its OpenCL calls require.
//
// A switch that is named after OpenCL, or that all OpenCL code needs, is set for the whole workspace. One of any other
// name is set only for a file all of whose OpenCL code needs it. So an optional feature of a host stays as it is.
import { distinctBy } from "../base/collections";
import type { Containment } from "../base/containment";
import { requireWithin } from "../base/limit-error";
import { buildLimits } from "../base/limits/builds";
import { sameData } from "../base/equality";
import type { Memo } from "../base/memo";
import type { SourceFile } from "../base/source";
import { branchesAround, rangeAt, type Branch, type FileIndex } from "../index/file-index";
import { isOfKind, kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import { apiHeader, isLibraryCopy } from "../index/library-copies";
import type { Inventory } from "../index/inventory";
import type { WorkspaceIndex } from "../index/workspace-index";
import { cLexicon } from "../languages/c/lexicon";
import { Scanner } from "../languages/parsing/scanner";
import { requirementsAt, type Requirement } from "./requirements";

export interface SwitchInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "of" | "filesDefining" | "filesWithIdentifier">;
  readonly inventory: Pick<Inventory, "hostFiles" | "meantBy" | "facts" | "mayBeIncludedOnDevice">;
}

/** What the OpenCL code of one file requires. */
interface Needs {
  /** The switches named after OpenCL that any of it does. */
  readonly named: readonly Requirement[];
  /** The others that all of it does. Undefined if the file has no such code. */
  readonly common?: readonly Requirement[];
}

const openClName = /opencl|(?:^|_)o?cl(?:_|$)/i;
/** What a compiler, a platform or the Khronos headers define or ask for, and the sides of a shared header. */
const notASwitch =
  /^_*(?:CL|cl)_|^__OPENCL_|^(?:WIN\d+|APPLE|linux|unix|ANDROID|NDEBUG|true|false)$|(?:CL|cl)_?(?:KERNEL|DEVICE|COMPILER|C_VERSION)|_H(?:PP)?_*$/;
/** As in `USE_OPENCL`, `HAVE_OCL_BACKEND` or `DISABLE_OPENCL`, but not `OPENCL_DEBUG` or `USE_OPENCL_GL_SHARING`. */
const backendName =
  /^_*(?:[A-Z\d]+_)*?(?:(?:USE|USING|WITH|HAVE|HAS|ENABLED?|BUILD|SUPPORTS?|BACKEND|NO|DISABLE|WITHOUT)_?)?(?:OPENCL|OCL|CL)(?:_(?:ENABLED?|DISABLED|FOUND|SUPPORT(?:ED)?|AVAILABLE|BACKEND|ENGINE|API|RUNTIME))?_*$/i;
const disabling = /(?:^|_)(?:NO|DISABLED?|WITHOUT)(?:_|OPENCL|OCL|$)/i;
const enabling = /USE|WITH|HA[VS]|ENABLE|FOUND|SUPPORT/i;
const apiName = /^cl[A-Z]\w{5}|^cl_(?:mem|kernel|context|program|command_queue|device_id)$/;
const switchValue = /^\s*(?:[01]|true|false|ON|OFF|@\w+@|\$\{\w+\})?\s*$/;

function isSwitch({ name }: Requirement): boolean {
  return !notASwitch.test(name) && (!name.startsWith("_") || openClName.test(name));
}

function isBackend(requirement: Requirement): boolean {
  const { name, value } = requirement;
  if (!isSwitch(requirement) || disabling.test(name) !== (value === undefined)) return false;
  return backendName.test(name) || backendName.test(value ?? "");
}

function testsBackend({ tested }: Branch): boolean {
  return tested.some((name) => backendName.test(name));
}

function keyOf({ name, value }: Requirement): string {
  return `${name}=${value}`;
}

function sharedBy(lists: readonly (readonly Requirement[])[]): Requirement[] {
  const [first = [], ...others] = lists;
  const shared = first.filter((one) => others.every((list) => list.some((other) => keyOf(other) === keyOf(one))));
  return distinctBy(shared, keyOf);
}

/** One offset for each branch that has a use of OpenCL directly in it, and one for the text outside all branches. */
function openClUses({ text }: SourceFile, index: FileIndex): number[] {
  const uses = new Map<Branch | undefined, number>();
  const scanner = new Scanner(text, cLexicon);
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    if (kind !== "word" || text[scanner.start] !== "c") continue;
    const { spelling, start, end } = scanner;
    if (apiName.test(spelling) || ((spelling === "cl" || spelling === "compute") && text.startsWith("::", end)))
      uses.set(branchesAround(index, start)[0], start);
  }
  return [...uses.values()];
}

export class BackendSwitches {
  /** To read a file as a root. */
  readonly forRoot: (path: string) => readonly Requirement[];
  /** Whether a host file is read with that switch on, though its name does not say that every build has it. */
  readonly isAssumed: (name: string) => boolean;
  private readonly needsOf: (path: string) => Needs;
  private readonly holdsValue: (name: string) => boolean;

  constructor(private readonly inputs: SwitchInputs) {
    const { memo, containment, inventory } = inputs;
    this.needsOf = containment.perFile("the switches of", (path) => this.findNeeds(path), { named: [] }, sameData);
    this.holdsValue = memo.keyed((name) => this.isUsedAsValue(name));
    const allNeeds = memo.cell(() =>
      inventory.hostFiles().flatMap((path) => (kindOf(path) === "other" ? [] : this.needsOf(path))),
    );
    const everywhere = memo.cell(() => {
      const named = allNeeds().flatMap((needs) => needs.named);
      const needed = sharedBy(allNeeds().flatMap(({ common }) => (common ? [common] : [])));
      return this.settable(distinctBy([...named, ...needed], ({ name }) => name));
    }, sameData);
    const assumed = memo.cell(() => new Set(allNeeds().flatMap(({ common = [] }) => common.map(({ name }) => name))));
    this.isAssumed = memo.keyed((name) => assumed().has(name) && !openClName.test(name));
    this.forRoot = memo.keyed(
      (path) => distinctBy([...this.settable(this.needsOf(path).common ?? []), ...everywhere()], ({ name }) => name),
      sameData,
    );
  }

  /** As `forRoot`, but asks nothing of other files. */
  forFileAlone(path: string): Requirement[] {
    return this.needsOf(path).named.filter(({ value }) => value !== undefined);
  }

  private findNeeds(path: string): Needs {
    const { files, index, inventory } = this.inputs;
    const source = files.source(path);
    if (!source || kindOf(path) === "other" || isLibraryCopy(source)) return { named: [] };
    const indexed = index.of(path);
    const { usesOpenCl } = inventory.facts(path);
    const conditionals = indexed.branches.filter(({ isGuard }) => !isGuard);
    if (conditionals.length === 0) return { named: [], common: usesOpenCl ? [] : undefined };
    const included = indexed.includes.filter(
      ({ name, start }) => branchesAround(indexed, start).length > 0 && this.bringsOpenCl(name, path),
    );
    if (!usesOpenCl && included.length === 0) return { named: [] };

    requireWithin(buildLimits.branches, conditionals.length);
    const at = (offset: number): Requirement[] => requirementsAt(source, indexed, offset, isBackend).filter(isSwitch);
    const uses = usesOpenCl ? openClUses(source, indexed).map(at) : [];
    // The calls may all be a wrapper's, so in a source file a switch that is on by its name is taken at its word.
    const tested = isOfKind(path, "c", "c++") ? conditionals.filter(testsBackend) : [];
    const switchedOn = tested
      .flatMap(({ start }) => at(start))
      .filter(({ name, value }) => value !== undefined && enabling.test(name));
    const named = [...uses.flat(), ...included.flatMap(({ start }) => at(start)), ...switchedOn];
    const isShared = kindOf(path) === "header" && inventory.mayBeIncludedOnDevice(path);
    const common = sharedBy(uses).filter(({ value }) => value !== undefined);
    return {
      named: distinctBy(named.filter(isBackend), keyOf),
      common: uses.length === 0 || isShared ? undefined : common,
    };
  }

  /** Whether an include is of the API's header, or of one that uses it. */
  private bringsOpenCl(name: string, includer: string): boolean {
    const { inventory } = this.inputs;
    if (apiHeader.test(name)) return true;
    const headers = kindOf(name) === "header" ? inventory.meantBy(name, includer) : [];
    return headers.some((header) => inventory.facts(header).usesOpenCl);
  }

  /** A macro that gives a number, such as a count of devices, cannot be set to 1 without harm. */
  private settable(requirements: readonly Requirement[]): Requirement[] {
    const { index, files } = this.inputs;
    const isNumber = (name: string): boolean =>
      index
        .filesDefining(name)
        .some((path) =>
          index
            .of(path)
            .macros.some(
              (macro) =>
                macro.name === name && !switchValue.test(files.source(path)?.text.slice(macro.start, macro.end) ?? ""),
            ),
        );
    return requirements.filter(
      (one) => one.value !== "1" || (!isNumber(one.name) && (isBackend(one) || !this.holdsValue(one.name))),
    );
  }

  private isUsedAsValue(name: string): boolean {
    const { index, files } = this.inputs;
    return index.filesWithIdentifier(name).some((path) => {
      const text = kindOf(path) === "other" ? "" : (files.source(path)?.text ?? "");
      const scanner = new Scanner(text, cLexicon);
      let isDirective = false;
      for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
        if (scanner.startsLine) isDirective = text[scanner.start] === "#";
        if (kind !== "word" || scanner.spelling !== name) continue;
        if (!isDirective || rangeAt(index.of(path).macros, scanner.start)) return true;
      }
      return false;
    });
  }
}
