// The compiled program, run against a stub that records each binding, says which kernels get a wrong argument.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isLoud } from "../../server/src/model/finding";
import { folderWith } from "../support/folder";
import { openWorkspace } from "../support/workspace";
import { generateProgram, recordingStub } from "../support/wrapper-programs";

const kernelsPerProgram = 40;
const firstSeed = Number(process.env.SEED ?? 1);

function recordedBindings(file: string, host: string) {
  const cwd = folderWith({ [file]: host, "stub.c": recordingStub });
  const flags = ["-w", "-DCL_TARGET_OPENCL_VERSION=120"];
  execFileSync("gcc", [...flags, "-c", "stub.c"], { cwd });
  const [compiler, standard] = file.endsWith(".c") ? ["gcc", "-std=c11"] : ["g++", "-std=c++17"];
  execFileSync(compiler, [...flags, standard, file, "stub.o", "-pthread", "-o", "program"], { cwd });
  const lines = execFileSync(join(cwd, "program"), { encoding: "utf8" }).trim().split("\n");
  return lines
    .map((line) => line.split(" "))
    .map(([name, index, size]) => ({ name, index: Number(index), size: Number(size) }));
}

const programs = [0, 1, 2].flatMap((offset) =>
  ["main.c", "main.cpp"].map((file) => ({ file, seed: firstSeed + offset })),
);

test.each(programs)(
  "$file, seed $seed: a right binding is never reported, and a wrong one never passes",
  async ({ file, seed }) => {
    const { kernels, device, host } = generateProgram(seed, file.endsWith(".cpp"), kernelsPerProgram);
    const recorded = recordedBindings(file, host);
    const report = (await openWorkspace({ "jobs.cl": device, [file]: host })).service.check();
    const alarms = report.findings.filter(isLoud).map(({ message }) => message);
    const outcomes = kernels.map(({ name, parameterSizes, host: code }) => {
      const bindings = recorded.filter((binding) => binding.name === name);
      expect(
        bindings.map(({ index }) => index),
        code,
      ).toEqual([0, 1, 2]);
      const isWrong = bindings.some(({ index, size }) => size !== parameterSizes[index]);
      const isReported = alarms.some((message) => message.includes(`\`${name}\``));
      const verdict = report.kernels.find((kernel) => kernel.name === name);
      return { code, isWrong, isReported, isChecked: verdict?.status === "checked", reason: verdict?.gaps[0]?.reason };
    });
    expect(alarms.filter((message) => message.includes("`decoy`"))).toEqual([]);
    expect(outcomes.filter(({ isWrong, isReported }) => !isWrong && isReported)).toEqual([]);
    expect(outcomes.filter(({ isWrong, isReported, isChecked }) => isWrong && !isReported && isChecked)).toEqual([]);
    // Giving up on everything would pass the above.
    expect(outcomes.filter(({ isWrong }) => isWrong)).toHaveLength(kernelsPerProgram / 2);
    expect(outcomes.filter(({ isChecked }) => !isChecked)).toEqual([]);
  },
);
