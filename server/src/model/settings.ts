// What the user configures: flags, editor settings and the config file, once they are read.
import type { RuleName, Severity, Violation } from "./finding";
import type { Place, Side } from "../base/source";
import type { DeviceTarget, HostTarget } from "./targets";

/** From flags or the editor. What is given here wins over a config file. Paths are absolute. */
export interface Settings {
  readonly hosts?: readonly HostTarget[];
  readonly device?: DeviceTarget;
  /** The kernels' build options: `NAME`, `NAME=value` or `NAME(x)=value`. */
  readonly defines?: readonly string[];
  readonly includePaths?: readonly string[];
  /** Read in place of each folder's `opencl-layout.json`. Its paths are relative to `base`. */
  readonly config?: { readonly path: string; readonly base: string };
}

/** A host compiler's options that change layouts. */
export interface LayoutFlags {
  /** The packing wherever no `#pragma pack` is in force. */
  readonly pack?: number;
  readonly shortEnums?: boolean;
  /** The widest x86 vectors that are switched on, where that is more than SSE's. */
  readonly vectorBytes?: 32 | 64;
}

export interface LanguageStandard {
  readonly language: "c" | "c++";
  /** Such as 1999 or 2017. */
  readonly year: number;
}

/** How some files are compiled. Paths are absolute. */
export interface Build {
  readonly defines: readonly string[];
  readonly includePaths: readonly string[];
  /** Read before the file, as by `-include`. */
  readonly prelude: readonly string[];
  readonly flags?: LayoutFlags;
  /** As `-std=` or `/std:` sets it. */
  readonly standard?: LanguageStandard;
}

export interface StructPattern {
  readonly struct: string;
  /** The name, in the config. */
  readonly place: Place;
  matchesFile(path: string): boolean;
}

export interface PairPattern {
  readonly device: StructPattern;
  readonly host: StructPattern;
}

/** An argument, counted from 0, or the object of a method. */
export type OperandPosition = number | "this";

/** What a function does with kernels, for one that cannot be followed. */
export interface DeclaredWrapper {
  /** Its name, after that of its class if it has one: `Runner::add` or `Runner.add`. */
  readonly function: string;
  /** Without `into`, the kernel is the result, or the object that is constructed. */
  readonly makes?: { readonly name: number; readonly into?: OperandPosition };
  /** `kernel` is a kernel or its name. By default it is the one just made, or else the object. */
  readonly binds?: {
    readonly kernel?: OperandPosition;
    readonly index: number | "next";
    readonly value: number;
    /** With a size, `value` is the value's address. */
    readonly size?: number;
    /** The arguments after `value` go to the indices after `index`. */
    readonly variadic?: boolean;
  };
  readonly launches?: { readonly kernel?: OperandPosition };
}

/** One `opencl-layout.json`, validated. A folder without one has an empty config. */
export interface Config {
  readonly hosts?: readonly HostTarget[];
  readonly device?: DeviceTarget;
  readonly pairs: readonly PairPattern[];
  readonly notPairs: readonly PairPattern[];
  readonly wrappers: readonly DeclaredWrapper[];
  readonly rules: Partial<Record<RuleName, Severity | "off">>;
  /** The baseline file, the folder that the config's paths start at, and where the config names the file. */
  readonly baseline?: { readonly path: string; readonly base: string; readonly place: Place };
  /** Its mistakes, as `invalid-config` findings. */
  readonly problems: readonly Violation[];
  excludes(path: string): boolean;
  /** All that applies to a root file when it is read for that side. */
  buildFor(path: string, side: Side): Build;
}

/** What `-D` takes. */
export const definePattern: RegExp = /^[A-Za-z_]\w*(\([^)]*\))?(=.*)?$/;
