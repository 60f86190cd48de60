// What the user has said: flags or editor settings, each folder's config file, and a compilation database.
import type { Build, Config, Settings } from "../model/settings";
import type { Side } from "../base/source";
import { defaultDevice, defaultHosts, type DeviceTarget, type HostTarget } from "../model/targets";
import type { Gap } from "../base/gap";
import { compileCommandsName, configFileName, unreadInput } from "../base/platform";
import { isUnknown } from "../base/unknown";
import { parseCompileCommands, type CompileCommands } from "./compile-commands";
import { emptyConfig, parseConfig } from "./config";
import { childOf, folderOf, nameOf } from "../base/paths";
import type { Content, Files } from "../index/files";
import { sameData } from "../base/equality";
import type { Memo } from "../base/memo";
import type { Input } from "../base/memo-cells";
import { nearest } from "../base/nearest";
import type { RuleName } from "../model/finding";

export interface Targets {
  readonly device: DeviceTarget;
  readonly hosts: readonly HostTarget[];
}

export class Configuration {
  readonly settings: Input<Settings>;
  /** The folders, links and compilation databases that could not be read or used. */
  readonly gaps: () => readonly Gap[];
  private readonly configIn: (folder: string) => Config;
  private readonly compileCommands: () => ReadonlyMap<string, Build>;
  /** A header has no entry of its own, so it is compiled as the nearest source file is. */
  private readonly commandNear: (folder: string) => Build | undefined;
  private readonly builds: Readonly<Record<Side, (path: string) => Build>>;

  constructor(
    memo: Memo,
    private readonly files: Files,
    settings: Settings,
    private readonly ruleNames: readonly RuleName[],
  ) {
    this.settings = memo.input(settings);
    this.configIn = memo.keyed((folder) => this.readConfig(folder));
    const databases = memo.cell(() =>
      files.listed.get().flatMap((path) => (nameOf(path) === compileCommandsName ? this.readDatabase(path) : [])),
    );
    this.compileCommands = memo.cell(
      () =>
        new Map(
          databases()
            .flatMap(({ builds }) => [...builds])
            .reverse(),
        ),
    );
    this.gaps = memo.cell(() => [...files.gaps.get(), ...databases().flatMap(({ gaps }) => gaps)]);
    const compiled = memo.cell(() => [...this.compileCommands().keys()]);
    this.commandNear = memo.keyed((folder) =>
      this.compileCommands().get(nearest(compiled(), childOf(folder, ""))[0] ?? ""),
    );
    this.builds = {
      device: memo.keyed((path) => this.deviceBuild(path), sameData),
      host: memo.keyed((path) => this.hostBuild(path), sameData),
    };
  }

  /** Without a path, the first folder's. */
  configFor(path?: string): Config {
    const folder =
      path === undefined ? this.files.folders.get()[0] : (this.files.folderHolding(path) ?? folderOf(path));
    return this.configIn(this.settings.get().config ? "" : (folder ?? ""));
  }

  allConfigs(): Config[] {
    return [
      ...new Set([
        this.configFor(),
        ...[...this.files.folders.get(), ...this.files.open.keys()].map((path) => this.configFor(path)),
      ]),
    ];
  }

  targets(path?: string): Targets {
    const [settings, config] = [this.settings.get(), this.configFor(path)];
    return {
      device: settings.device ?? config.device ?? defaultDevice,
      hosts: settings.hosts ?? config.hosts ?? defaultHosts,
    };
  }

  /** The target for which every host file is read. Others are read only for the structs that have a twin. */
  get firstHost(): HostTarget {
    return this.targets().hosts[0] ?? "linux-x64";
  }

  buildFor(path: string, side: Side): Build {
    return this.builds[side](path);
  }

  private readConfig(folder: string): Config {
    const given = this.settings.get().config;
    const source =
      given || folder !== "" ? this.files.source(given?.path ?? childOf(folder, configFileName)) : undefined;
    return source ? parseConfig(source, given?.base ?? folder, this.ruleNames, this.files.listed.get()) : emptyConfig;
  }

  private readDatabase(path: string): CompileCommands {
    const { files } = this;
    const source = files.content(path);
    if (!source || isUnknown(source))
      return { builds: new Map(), gaps: source ? [unreadInput(path, source.reason)] : [] };
    const content = (file: string): Content => files.content(file);
    return parseCompileCommands(source, {
      listed: files.listed.get(),
      content,
      nameOf: (file) => files.trackedNameOf(file),
    });
  }

  private deviceBuild(path: string): Build {
    const { defines = [], includePaths = [] } = this.settings.get();
    const build = this.configFor(path).buildFor(path, "device");
    return {
      ...build,
      defines: [...build.defines, ...defines],
      includePaths: [...includePaths, ...build.includePaths],
    };
  }

  private hostBuild(path: string): Build {
    const build = this.configFor(path).buildFor(path, "host");
    const command =
      this.compileCommands().get(path) ?? (/\.h\w*$/i.test(path) ? this.commandNear(folderOf(path)) : undefined);
    if (!command) return build;
    return {
      defines: [...command.defines, ...build.defines],
      includePaths: [...build.includePaths, ...command.includePaths],
      prelude: [...command.prelude, ...build.prelude],
      flags: command.flags,
      standard: command.standard,
    };
  }
}
