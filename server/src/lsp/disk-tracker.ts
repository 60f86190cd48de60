// The service's view of the disk, kept fresh: a changed file is read again, and a changed folder listed again.
import { setTimeout as delay } from "node:timers/promises";
import { foldersAround } from "../base/nearest";
import { sourceNames, type Service } from "../engine";
import { diskFileSystem } from "../platform/disk";
import { isFolder } from "../platform/entries";
import { isSettingsFile, type FileSystem } from "../base/platform";
import { isWithin } from "../base/paths";
import { type DiskChange, watching } from "../platform/watch";
import type { Analysis } from "./analysis";

/** A checkout or a build makes files by the hundred, so listings wait this long for the rest, in milliseconds. */
const listingDelay = 50;

/** It rewrites its own files all the time. */
const versionControl = /\/\.(git|hg|svn)(\/|$)/;

/** What git ignores, and what it tracks all the same. */
const ignoreRules = /\/(\.gitignore|\.git\/index)$/;

export interface DiskOwner {
  readonly analysis: Analysis;
  /** Whether the editor leaves that folder unwatched. */
  needsWatch(folder: string): boolean;
  onFault(error: unknown): void;
}

export class DiskTracker {
  readonly files: FileSystem;
  /** The files that the analysis has asked for, found or not. */
  private readonly read: Set<string> = new Set();
  /** All those around them, which tells whether what has vanished was a folder. */
  private readonly folders: Set<string> = new Set();
  private listing: Promise<void> = Promise.resolve();
  private isListingDue: boolean = false;

  constructor(private readonly owner: DiskOwner) {
    const disk = watching(
      diskFileSystem,
      (folder) => owner.needsWatch(folder),
      (change) => this.onChange(change),
    );
    this.files = {
      ...disk,
      read: (path) => {
        this.read.add(path);
        for (const folder of foldersAround(path)) this.folders.add(folder);
        return disk.read(path);
      },
    };
  }

  /** The folders are listed beside other updates, so that a huge one delays no hover. */
  setFolders(folders: readonly string[]): void {
    this.owner.analysis.holdUntil(this.list((service) => service.setFolders(folders)));
  }

  onChange({ path, isStructural }: DiskChange): void {
    const { analysis } = this.owner;
    const wasFolder = isStructural && this.folders.has(path);
    const mayMatter = sourceNames.isSource(path) || sourceNames.isUnreadSource(path) || isSettingsFile(path);
    const movesFiles = isStructural && !versionControl.test(path) && (wasFolder || mayMatter || isFolder(path));
    const changed = wasFolder ? [...this.read].filter((file) => isWithin(path, file)) : [path];
    if (wasFolder || this.read.has(path))
      analysis.apply((service) => changed.forEach((file) => service.changedOnDisk(file)));
    else if (!versionControl.test(path)) this.onOtherChange(path).catch((error: unknown) => this.owner.onFault(error));
    if (this.isListingDue || !(movesFiles || ignoreRules.test(path))) return;
    this.isListingDue = true;
    const listed = this.list(async (service) => {
      await delay(listingDelay);
      this.isListingDue = false;
      await service.refresh();
    });
    void listed.then(() => analysis.apply(() => undefined));
  }

  /** Most such files do not matter, and must not restart a scan. But it may be another name of one that was read. */
  private async onOtherChange(path: string): Promise<void> {
    const { analysis } = this.owner;
    if ((await analysis.current()).changedOnDisk(path)) analysis.apply(() => undefined);
  }

  /** Listings run one after another. */
  private list(work: (service: Service) => Promise<void>): Promise<void> {
    return (this.listing = this.listing
      .then(() => this.owner.analysis.current())
      .then(work)
      .catch((error: unknown) => this.owner.onFault(error)));
  }
}
