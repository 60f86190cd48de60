// The flags of each command, as parsed, and the exit codes.
import type { DeviceTarget, HostTarget, Target } from "../model/targets";

export const exitCodes = { clean: 0, findings: 1, couldNotRun: 2 } as const;
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes];

export interface WorkspaceOptions {
  readonly host?: readonly HostTarget[];
  readonly device?: DeviceTarget;
  readonly define?: readonly string[];
  readonly include?: readonly string[];
  readonly config?: string;
  /** False with `--no-cache`. */
  readonly cache?: boolean;
}

export interface ReportOptions extends WorkspaceOptions {
  readonly format: "text" | "json" | "sarif" | "github" | "html";
  readonly verbose?: boolean;
  readonly strict?: boolean;
  /** False with `--no-baseline`. */
  readonly baseline?: string | false;
}

export interface CheckOptions extends ReportOptions {
  /** True if no file is given. */
  readonly writeBaseline?: string | true;
}

export interface FixOptions extends ReportOptions {
  readonly unsafe?: boolean;
  readonly dryRun?: boolean;
}

export interface KernelsOptions extends WorkspaceOptions {
  readonly kernel?: string;
  readonly format: "text" | "json";
}

export interface StructChoice extends WorkspaceOptions {
  readonly struct?: string;
  readonly target?: Target;
}

export interface LayoutOptions extends StructChoice {
  readonly format: "text" | "json" | "svg";
}

export interface DecodeCommandOptions extends WorkspaceOptions {
  readonly struct: string;
  readonly in?: string;
  readonly hex?: boolean;
  readonly offset?: number;
  readonly first?: number;
  readonly count?: number;
  readonly format: "text" | "json" | "csv";
}
