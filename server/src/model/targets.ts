// The devices and host platforms that layouts are worked out for.

export const deviceTargets = ["opencl64", "opencl32"] as const;

export const hostTargets = [
  "linux-x64",
  "macos-arm64",
  "windows-x64",
  "linux-arm64",
  "linux-x86",
  "linux-arm",
  "macos-x64",
  "windows-x86",
  "windows-x64-mingw",
  "windows-x64-clang",
] as const;

export type DeviceTarget = (typeof deviceTargets)[number];
export type HostTarget = (typeof hostTargets)[number];
/** One bit for each of `hostTargets`. */
export type HostSet = number;
export type Target = DeviceTarget | HostTarget;

export const defaultDevice: DeviceTarget = "opencl64";
export const defaultHosts: readonly HostTarget[] = ["linux-x64", "macos-arm64", "windows-x64"];

export function isDeviceTarget(name: string): name is DeviceTarget {
  return deviceTargets.some((target) => target === name);
}

export function isHostTarget(name: string): name is HostTarget {
  return hostTargets.some((target) => target === name);
}

export function hostSetOf(host: HostTarget): HostSet {
  return 1 << hostTargets.indexOf(host);
}
